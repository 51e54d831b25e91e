// Dialogs. Each is a step in the history, so Back closes it as Escape does.

import { closeOverlay } from "./address.js";
import { iconButton } from "./controls.js";
import { h } from "./dom.js";

export function modal(kind, label, ...content) {
  const oncancel = (event) => (event.preventDefault(), closeOverlay());
  return h(`dialog.${kind}`, { "aria-label": label, oncancel }, content);
}

/** A dialog with a title, a body that scrolls, and a row of buttons. */
export function sheet(kind, title, body, buttons) {
  const head = h("div.head", {}, h("h2", {}, title), iconButton("close", "Close", closeOverlay));
  const dialog = modal(`sheet.${kind}`, title, head, h("div.body", { tabindex: 0 }, body), buttons && h("div.foot", {}, buttons));
  dialog.addEventListener("pointerdown", ({ target }) => target === dialog && closeOverlay());
  return dialog;
}
