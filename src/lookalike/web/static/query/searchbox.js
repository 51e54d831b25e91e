// The search box, and the suggestions under it.

import { current, go, openOverlay } from "../page/address.js";
import { iconButton } from "../page/controls.js";
import { byId, fill, h, onKeys } from "../page/dom.js";
import { icon } from "../page/icons.js";
import { status } from "../page/status.js";
import { capital, counted } from "../page/wording.js";
import { pickExamples } from "./examples.js";
import { filtersNamedIn } from "./holdings.js";
import { RANKING, cleared, hasSubject, remove, searchAfresh, viewFor } from "./parts.js";

const MOST_FILTERS_OFFERED = 5;
const [input, list] = [byId("words"), byId("suggestions")];
let offers = [];
let active = 0;
let wordsShown = null;

/** Words that are typed but not yet sent stay, whatever else changes. */
export function showWords(state) {
  if (state.get("text") !== wordsShown) input.value = wordsShown = state.get("text");
}

export function watchSearchBox() {
  const advice = status.reads_words ? "Describe a picture, or drop one" : "Drop a picture, or name a folder";
  input.placeholder = matchMedia("(max-width: 760px)").matches ? "Search" : advice;
  input.before(icon("search"));
  input.after(
    iconButton("picture", "Search by a picture", pickExamples),
    iconButton("sketch", "Search by a sketch", () => openOverlay({ dialog: "sketch" })),
    iconButton("refine", "Filters and options", () => openOverlay({ dialog: "refine" })),
  );
  input.oninput = suggest;
  input.onblur = () => showOffers([]);
  input.onkeydown = onKey;
  list.onpointerdown = (event) => event.preventDefault(); // The box keeps the focus.
  byId("ask").onsubmit = (event) => {
    event.preventDefault();
    const text = input.value.trim();
    if (text) take(offers[active] ?? wordOffers(text)[0]);
    else remove({ text: null });
  };
  addEventListener("keydown", onKeys({ "/": () => input.select() }));
}

function onKey(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") showOffers([]);
  else if (step && offers.length) showOffers(offers, (active + step + offers.length) % offers.length);
  else if (step === 1) document.querySelector("main .card [tabindex='0']")?.focus();
  else return;
  event.preventDefault();
}

async function suggest() {
  const text = input.value.trim();
  showOffers(text ? wordOffers(text) : []);
  const named = text ? await filtersNamedIn(text, true).catch(() => []) : [];
  if (!named.length || text !== input.value.trim() || !offers.length) return;
  const [words, filters] = [wordOffers(text), named.slice(0, MOST_FILTERS_OFFERED).map(filterOffer)];
  showOffers(status.reads_words ? [words[0], ...filters, ...words.slice(1)] : [...filters, ...words]);
}

/** The first is what Enter does: a new search, which an earlier example must not outvote. */
function wordOffers(text) {
  const state = current();
  const offer = (symbol, label, note, act) => ({ symbol, label, note, act });
  const narrow = (changes) => () => go({ ...changes, view: viewFor({}) });
  const byWords = [
    offer("search", text, "New search", () => searchAfresh({ text })),
    state.has("like") && offer("plus", text, "Add to the example", narrow({ text, ...cleared(RANKING) })),
    hasSubject(state) && offer("minus", text, "Keep away from", narrow({ without: text, ...cleared(RANKING) })),
  ];
  return [
    ...(status.reads_words ? byWords : []),
    offer("picture", text, "In the file’s name", narrow({ pattern: `*${text.replace(/[[*?]/g, "[$&]")}*` })),
    offer("written", text, "Written in the picture", narrow({ written: text })),
  ].filter(Boolean);
}

function filterOffer({ symbol, label, count, filter, rest }) {
  const act = () => (rest && status.reads_words ? searchAfresh({ ...filter, text: rest }) : go({ ...filter, view: viewFor({}) }));
  return { symbol, label: rest && status.reads_words ? `${rest} · ${label}` : label, note: `${capital(symbol)}, ${counted(count, "picture")}`, act };
}

function take(offer) {
  showOffers([]);
  offer.act();
  input.value = wordsShown;
  if (matchMedia("(hover: none)").matches) input.blur(); // The keyboard would cover the results.
}

function showOffers(shown, chosen = 0) {
  [offers, active] = [shown, chosen];
  const option = (offer, i) => {
    const properties = { id: `offer-${i}`, role: "option", "aria-selected": String(i === active), onclick: () => take(offer) };
    return h("li", properties, icon(offer.symbol), h("span.clipped", {}, offer.label), h("span.faint", {}, offer.note));
  };
  fill(list, offers.map(option));
  list.hidden = !offers.length;
  input.ariaExpanded = String(!list.hidden);
  if (offers.length) input.setAttribute("aria-activedescendant", `offer-${active}`);
  else input.removeAttribute("aria-activedescendant");
}
