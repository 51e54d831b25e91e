// The query in plain sight: one chip for each part that the view uses, and each can be removed.

import { current, go, openOverlay } from "../page/address.js";
import { previewUrl, viewUrl } from "../page/api.js";
import { button, iconButton } from "../page/controls.js";
import { byId, fill, h } from "../page/dom.js";
import { icon } from "../page/icons.js";
import { status } from "../page/status.js";
import { monthName } from "../page/wording.js";
import { filtersNamedIn } from "./holdings.js";
import { FILTERS, RANKING, SUBJECT, cleared, keptBox, periodOf, remove } from "./parts.js";
import { factsOf, isUpload, strokesOf } from "./uploads.js";

const THUMBNAIL_SIDE = 160;
const MOST_OFFERED = 3;

/** For each parameter: an icon, and the words for a value. */
const WORDING = {
  text: ["search", (x) => x],
  without: ["minus", (x) => `Without ${x}`],
  colour: [null, (x) => x],
  inside: ["inside", () => "Inside other pictures"],
  written: ["written", (x) => `Written: ${x}`],
  under: ["folder", (x) => x],
  after: ["date", (x) => `From ${x}`],
  before: ["date", (x) => `Before ${x}`],
  place: ["place", (x) => x],
  camera: ["camera", (x) => x],
  pattern: ["picture", (x) => `Named ${x}`],
  format: ["picture", (x) => x.toUpperCase()],
  transparent: ["picture", (x) => (x === "true" ? "Transparent" : "Opaque")],
  min_size: ["box", (x) => `At least ${x} px`],
  max_size: ["box", (x) => `At most ${x} px`],
  method: ["refine", (x) => `Method: ${x}`],
  by: ["refine", (x) => `By ${x.replace("=", " × ")}`],
  set: ["refine", (x) => x],
  stack: ["copy", () => "Copies apart"],
  sort: ["date", () => "Good matches, newest first"],
};

let drawn;

export function showChips(address, used) {
  const state = new URLSearchParams([...address].filter(([name]) => used.includes(name)));
  if (drawn === (drawn = `${state} ${used}`)) return;
  const chips = [...exampleChips(state), ...otherChips(state)];
  const offers = h("span.offers");
  const clear = () => go(cleared([...SUBJECT, ...RANKING, ...FILTERS, "stack", "sort"].filter((name) => used.includes(name))));
  const mayBeInside = used.includes("inside") && (state.has("like") || state.has("text")) && status.reads_words && !["inside", ...RANKING].some((x) => state.has(x));
  byId("chips").hidden = !chips.length;
  fill(
    byId("chips"),
    chips,
    mayBeInside && button("Inside other pictures", () => go({ inside: "true" }), { look: "offer", symbol: "inside" }),
    offers,
    chips.length > 1 && button("Clear all", clear, { look: "quiet" }),
  );
  if (state.has("text")) filtersNamedIn(state.get("text")).then((named) => fill(offers, named.slice(0, MOST_OFFERED).map(offer)), () => {});
}

function offer({ symbol, label, filter, rest }) {
  return button(label, () => remove({ ...filter, text: rest }), { look: "offer", symbol, "aria-label": `Only ${label}` });
}

function chip(label, removal, lead, look = "") {
  const onclick = () => {
    remove(removal);
    if (document.activeElement === document.body) byId("chips").querySelector(".chip > .round")?.focus();
  };
  return h(`span.chip.${look}`, {}, lead, h("span.clipped", { title: label }, label), iconButton("close", `Remove ${label}`, onclick));
}

function exampleChips(state) {
  const [likes, unlikes, region] = [state.getAll("like"), state.getAll("unlike"), state.get("region")];
  const others = (ids, id) => ids.filter((each) => each !== id);
  const liked = (id, i) => {
    const label = likes.length > 1 ? `Example ${i + 1}` : "Example";
    const removal = { like: others(likes, id), ...keptBox(state, others(likes, id)) };
    const own = chip(label, removal, enlarger(id, `Enlarge ${label.toLowerCase()}`));
    return i || !region ? own : [own, chip("This part", { region: null }, enlarger(id, "Change the box", region))];
  };
  const unliked = (id) => chip("Less like", { unlike: others(unlikes, id) }, thumbnail(id), "against");
  return [...likes.flatMap(liked), ...unlikes.map(unliked)];
}

function enlarger(id, label, region) {
  const onclick = async () => openOverlay({ dialog: isUpload(id) && !region && (await strokesOf(id)) ? "sketch" : "box", of: id });
  return h("button.enlarge", { type: "button", "aria-label": label, title: label, "data-key": label, onclick }, thumbnail(id, region), icon("box"));
}

function thumbnail(id, region) {
  const source = isUpload(id) || region ? viewUrl({ id }, THUMBNAIL_SIDE, { region }) : previewUrl({ id });
  const image = h("img", { alt: "", src: source });
  image.addEventListener("error", () => factsOf(id).then(() => (image.src = source), () => {}), { once: true });
  return image;
}

function otherChips(state) {
  const span = periodOf(state);
  const of = ([name, value]) => {
    if (!Object.hasOwn(WORDING, name) || (span && name === "before")) return [];
    if (span && name === "after") return chip(span.includes("-") ? monthName(span) : span, cleared(["after", "before"]), icon("date"));
    const [symbol, words] = WORDING[name];
    const lead = symbol ? icon(symbol) : h("span.swatch", { style: { background: CSS.supports("color", value) ? value : `#${value}` } });
    return chip(words(value), { [name]: current().getAll(name).filter((each) => each !== value) }, lead);
  };
  return [...state].flatMap(of);
}
