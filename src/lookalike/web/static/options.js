// The panel of families, method and filters.

import { byId, h, select } from "./dom.js";
import { FILTERS, current, go } from "./state.js";
import { status } from "./status.js";

const PLAIN = ["method", "stack", "colour", ...FILTERS];

export function showOptions() {
  const state = current();
  const active = ["by", ...PLAIN].filter((name) => state.has(name)).length;
  byId("toggle").textContent = active ? `Options (${active})` : "Options";
  // Rebuilding the form under the hand that is filling it in would take the focus away.
  if (byId("options").dataset.changing) return;
  const weights = new Map(state.getAll("by").map((item) => item.split("=")));
  const field = (label, control) => h("label", {}, label, control);
  const input = (name, type, placeholder) => h("input", { name, type, placeholder, value: state.get(name) });
  const choice = (name, choices) => select({ name }, choices, state.get(name) ?? "");
  const slider = (family) => {
    const value = weights.has(family) ? (weights.get(family) ?? 1) : 0;
    return field(`Weight of ${family}`, h("input", { name: `by:${family}`, type: "range", min: 0, max: 1, step: 0.1, value }));
  };
  const form = byId("options");
  const reset = () => go(Object.fromEntries(["by", ...PLAIN].map((name) => [name, null])));
  form.replaceChildren(
    field("Method", choice("method", status.methods.map((name) => [name === "auto" ? "" : name, name]))),
    ...status.families.map(slider),
    field("Colour", input("colour", "text", "ff8800 or teal")),
    field("Copies", choice("stack", [["", "stacked"], ["no", "shown apart"]])),
    h("p.faint.wide", {}, "With every weight at zero, Lookalike weighs the evidence itself."),
    field("Subfolder", input("under", "text")),
    field("Name like", input("pattern", "text", "*logo*")),
    field("Format", input("format", "text", "png, svg")),
    field("Transparency", choice("transparent", [["", "any"], ["true", "transparent"], ["false", "opaque"]])),
    field("Pixels, at least", input("min_size", "number")),
    field("Pixels, at most", input("max_size", "number")),
    field("Modified from", input("after", "date")),
    field("Modified before", input("before", "date")),
    h("button", { type: "button", onclick: reset }, "Reset"),
  );
}

export function watchOptions() {
  const form = byId("options");
  byId("toggle").onclick = ({ target }) => {
    form.hidden = !form.hidden;
    target.ariaExpanded = !form.hidden;
  };
  form.onsubmit = (event) => event.preventDefault();
  form.onchange = () => {
    const values = new FormData(form);
    const by = status.families.filter((x) => values.get(`by:${x}`) > 0).map((x) => `${x}=${values.get(`by:${x}`)}`);
    form.dataset.changing = "yes";
    go({ by, ...Object.fromEntries(PLAIN.map((name) => [name, values.get(name).trim()])) });
    delete form.dataset.changing;
  };
}
