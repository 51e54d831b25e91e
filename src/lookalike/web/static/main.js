// Start the page, and keep the view and its overlay as the address names them.
//
// A view has `uses`, the parameters that it depends on, and `open(state, signal)`, which gives:
//   element      what to show
//   load(place)  fetch and draw; without a place, keep the one where the user is now
//   place()      where the user is, as JSON
//   update()     optional: follow a parameter that is not in `uses`
//   grids        optional: those that the viewer can step through

import { current, followAddress, savedPlace } from "./page/address.js";
import { failure, loading } from "./page/controls.js";
import { byId, fill, focusKey } from "./page/dom.js";
import { showTabs, watchHeader } from "./page/header.js";
import { statusDialog } from "./page/progress.js";
import { restAfter, server, status, watchStatus } from "./page/status.js";
import { boxDialog } from "./query/box.js";
import { showChips } from "./query/chips.js";
import { watchExamples } from "./query/examples.js";
import { isSearch } from "./query/parts.js";
import { refineDialog } from "./query/refine.js";
import { showWords, watchSearchBox } from "./query/searchbox.js";
import { sketchDialog } from "./query/sketch.js";
import { cleanDialog } from "./review/cleaning.js";
import { review } from "./review/review.js";
import { watchSelection } from "./selection/bar.js";
import { viewer } from "./viewer/viewer.js";
import { compare } from "./views/compare.js";
import { map } from "./views/map.js";
import { results } from "./views/results.js";
import { timeline } from "./views/timeline.js";

const VIEWS = new Map([["compare", compare], ["map", map], ["duplicates", review]]);
const DIALOGS = new Map([["box", boxDialog], ["clean", cleanDialog], ["refine", refineDialog], ["sketch", sketchDialog], ["status", statusDialog]]);

let shown, overlay;

function show() {
  const state = current();
  const kind = VIEWS.get(state.get("view")) ?? (isSearch(state) ? results : timeline);
  const identity = JSON.stringify(kind.uses.map((name) => state.getAll(name)));
  if (kind === shown?.kind && identity === shown.identity) shown.view.update?.(state);
  else openView(kind, identity, state);
  showTabs(state);
  showWords(state);
  showChips(state, kind.uses);
  showOverlay(state);
  document.title = [state.get("text"), "Lookalike"].filter(Boolean).join(" · ");
}

function openView(kind, identity, state) {
  shown?.life.abort();
  const life = new AbortController();
  shown = { kind, identity, life, view: kind.open(state, life.signal), start: savedPlace() ?? {} };
  shown.ready = load(shown);
  shown.view.element.classList.add("unready");
  fill(byId("view"), loading(kind.waiting), shown.view.element);
  scrollTo(0, 0);
}

async function load(target) {
  const { view, life, start } = target;
  const began = performance.now();
  target.isLoading = true;
  view.element.inert = false;
  try {
    await view.load(start);
    if (life.signal.aborted) return;
    target.start = undefined;
    view.element.classList.remove("unready");
    byId("view").querySelector(":scope > .message")?.remove();
    if (start?.control && !overlay) focusKey(start.control);
  } catch (error) {
    // What is on show stays while the server is away, since the header says so.
    if (life.signal.aborted || (error.status === 0 && !start)) return;
    target.start = start ?? view.place();
    view.element.classList.add("unready");
    view.element.inert = true;
    fill(byId("view"), failure(error), view.element);
  } finally {
    target.isLoading = false;
    target.isResting = restAfter(began);
  }
}

function reloadIfStale() {
  if (!shown.isStale || shown.isLoading || shown.isResting() || status.trouble) return;
  shown.isStale = false;
  load(shown);
}

function showOverlay(state) {
  const name = state.has("open") ? "viewer" : state.get("dialog");
  if (name === overlay?.name && shown === overlay.beneath) return;
  overlay?.dialog.close();
  overlay?.life.abort();
  overlay?.dialog.remove();
  overlay = null;
  const make = state.has("open") ? viewer : DIALOGS.get(name);
  if (!make) return;
  const life = new AbortController();
  overlay = { name, life, beneath: shown, dialog: make(state, life.signal, shown) };
  document.body.append(overlay.dialog);
  overlay.dialog.showModal();
}

const place = () => shown && !shown.start && { ...shown.view.place(), control: document.activeElement.dataset.key };

watchHeader();
await watchStatus();
watchSearchBox();
watchExamples();
watchSelection();
followAddress(show, place);
server.addEventListener("status", reloadIfStale);
for (const event of ["changed", "returned"]) server.addEventListener(event, () => ((shown.isStale = true), reloadIfStale()));
