// All state lives in the address, so Back, Forward, reload and bookmarks need nothing else.
// Beside it, each history entry remembers the user's place in its view, for as long as the tab lives.

/** The parameters that open something over a view: the viewer, or a dialog and what it is about. */
const NO_OVERLAY = { open: null, dialog: null, of: null };

let entry;
let isGoingBack = false;
let placeNow = () => null;

export const current = () => new URLSearchParams(location.hash.slice(1));

/** The address after `changes`, in which null, "" and [] remove a parameter. Overlays close. */
export function link(changes) {
  const next = current();
  for (const [name, value] of Object.entries({ ...NO_OVERLAY, ...changes })) {
    next.delete(name);
    for (const each of [value ?? []].flat()) if (each !== "") next.append(name, each);
  }
  return `#${next}`;
}

/** Go to a new state. From a dialog, the new state takes the dialog's place in the history. */
export const go = (changes) => visit(link(changes));

/** Change the address without a step in the history, as when paging through the viewer. */
export const amend = (changes) => move("replaceState", history.state, link(changes));

export const openOverlay = (changes) => move("pushState", { entry, isOverlay: true }, link(changes));

export function closeOverlay() {
  if (!history.state.isOverlay) return amend({}); // A bookmark opened it: there is no way back.
  if (!isGoingBack) history.back();
  isGoingBack = true;
}

export const savedPlace = () => JSON.parse(sessionStorage.getItem(`place:${entry}`));

/** Call `show` now and after every change. `place` tells where the user is when they leave. */
export function followAddress(show, place) {
  placeNow = place;
  history.scrollRestoration = "manual";
  const arrive = () => {
    if (!history.state) history.replaceState({ entry: crypto.randomUUID() }, "");
    [entry, isGoingBack] = [history.state.entry, false];
    show();
  };
  addEventListener("navigated", arrive);
  addEventListener("popstate", () => (savePlace(), arrive()));
  addEventListener("pagehide", savePlace);
  addEventListener("click", followLink);
  arrive();
}

function followLink(event) {
  const address = event.target.closest("a[href^='#']")?.getAttribute("href");
  if (!address || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  visit(address);
}

function visit(address) {
  const replaces = current().has("dialog") || address === (location.hash || "#");
  move(replaces ? "replaceState" : "pushState", null, address);
}

function move(method, state, address) {
  savePlace();
  history[method](state, "", address);
  dispatchEvent(new Event("navigated"));
}

function savePlace() {
  const place = placeNow();
  if (place) sessionStorage.setItem(`place:${entry}`, JSON.stringify(place));
}
