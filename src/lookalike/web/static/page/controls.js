// The controls and messages that every view uses.

import { h } from "./dom.js";
import { icon } from "./icons.js";

/** `look` is a class, such as "primary" or "quiet", and `symbol` an icon's name. */
export function button(label, onclick, { look = "", symbol, ...properties } = {}) {
  const content = [symbol && icon(symbol), h("span", {}, label)];
  return h(`button.${look}`, { type: "button", "data-key": label, onclick, ...properties }, content);
}

export function iconButton(symbol, label, onclick, { look = "", ...properties } = {}) {
  const named = { type: "button", "aria-label": label, title: label, "data-key": label };
  return h(`button.round.${look}`, { ...named, onclick, ...properties }, icon(symbol));
}

/** `choices` are `[value, label]`. */
export function select(properties, choices, chosen) {
  return h("select", properties, choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));
}

/** A row of buttons of which one is pressed. */
export function switcher(name, choices, chosen, choose) {
  const choice = ([value, label]) => button(label, () => choose(value), { "aria-pressed": String(value === chosen) });
  return h("div.switcher", { role: "group", "aria-label": name }, choices.map(choice));
}

export const message = (title, detail, ...actions) => h("div.message", {}, h("h2", {}, title), h("p", {}, detail), actions);
export const loading = (title) => h("div.message.loading", {}, h("div.spinner"), h("p", {}, title));
export const failure = (error) => h("div.message.error", { role: "alert" }, h("h2", {}, "That did not work"), h("p", {}, error.message));
