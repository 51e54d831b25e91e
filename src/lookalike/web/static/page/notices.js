// Short messages at the foot of the window.

import { button } from "./controls.js";
import { byId, fill, h } from "./dom.js";

const SECONDS_SHOWN = 7;
const notice = byId("notice");
let timer;

/** With `undo`, the message has a button that calls it. */
export function notify(text, { isError = false, undo } = {}) {
  // All that lies outside an open dialog is covered and silent.
  (document.querySelector("dialog[open]") ?? document.body).append(notice);
  const undoing = undo && button("Undo", () => attempt(undo), { look: "quiet" });
  fill(notice, h(`div.${isError ? "error" : ""}`, {}, h("span", {}, text), undoing));
  clearTimeout(timer);
  timer = setTimeout(() => fill(notice), 1000 * SECONDS_SHOWN);
}

/** Run an action. Only once it has succeeded is the message that it returns shown; else its error. */
export async function attempt(action) {
  try {
    const text = await action();
    if (text) notify(text);
  } catch (error) {
    notify(error.message, { isError: true });
  }
}
