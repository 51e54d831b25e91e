// The dialog of filters and options. Its choices come from what the collection holds.

import { go } from "../page/address.js";
import { button, failure, loading, select } from "../page/controls.js";
import { sheet } from "../page/dialog.js";
import { fill, h } from "../page/dom.js";
import { status } from "../page/status.js";
import { capital, monthName } from "../page/wording.js";
import { holdings } from "./holdings.js";
import { methodsFor, needsAuto } from "./methods.js";
import { hasSubject, period, periodOf, viewFor } from "./parts.js";

const COLOURS = ["red", "orange", "yellow", "green", "teal", "blue", "purple", "pink", "saddlebrown", "black", "grey", "white"];

export function refineDialog(state) {
  const form = h("form.stack", { id: "refine", onsubmit: (event) => (event.preventDefault(), apply(form)) }, loading("Opening"));
  holdings().then(
    (held) => fill(form, filters(state, held), colours(state), more(state)),
    (error) => fill(form, failure(error)),
  );
  return sheet("refine", "Filters and options", form, button("Show pictures", null, { look: "primary", type: "submit", form: "refine" }));
}

function apply(form) {
  const fields = [...new FormData(form)].map(([name, value]) => [name, value.trim()]);
  const weights = fields.filter(([name]) => name.startsWith("by:"));
  const { when, ...values } = Object.fromEntries(fields.filter(([name]) => !name.startsWith("by:")));
  const by = weights.filter(([, weight]) => weight > 0).map(([name, weight]) => `${name.slice(3)}=${weight}`);
  const ranking = values.colour || values.without ? { method: null, by: null } : weights.length && { by };
  go({ ...values, ...(when && period(when)), ...ranking, view: viewFor({}) });
}

const field = (label, control) => h("label.field", {}, h("span", {}, label), control);
const input = (state, name, properties) => h("input", { name, value: state.get(name), ...properties });

function filters(state, { folders, years, months, places, cameras, formats }) {
  const listed = (label, name, counts, words = (x) => x, chosen = state.get(name) ?? "") => {
    const choices = new Map(counts.map(([value, count]) => [value, `${words(value)} (${count.toLocaleString()})`]));
    if (chosen && !choices.has(chosen)) choices.set(chosen, chosen);
    return choices.size > 0 && field(label, select({ name }, [["", "Any"], ...choices], chosen));
  };
  const dates = years.flatMap((year) => [year, ...months.filter(([month]) => month.startsWith(year[0]))]);
  return h(
    "div.fields",
    {},
    listed("Folder", "under", folders),
    listed("Date", "when", dates, (x) => (x.includes("-") ? ` ${monthName(x)}` : x), periodOf(state) ?? ""),
    listed("Place", "place", places.toSorted(([a], [b]) => outsideIn(a).localeCompare(outsideIn(b))), indented),
    listed("Camera", "camera", cameras),
    listed("Format", "format", formats, (x) => x.toUpperCase()),
    field("Written in the picture", input(state, "written")),
    status.reads_words && hasSubject(state) && field("Keep away from", input(state, "without", { placeholder: "people, text" })),
  );
}

const outsideIn = (place) => place.split(", ").reverse().join(" ");
const indented = (place) => " ".repeat(place.split(", ").length - 1) + place.split(", ")[0];

function colours(state) {
  const chosen = state.get("colour") ?? "";
  const choice = (value) => {
    const named = { "aria-label": value || "Any colour", title: value || "Any colour" };
    return h("input.swatch", { type: "radio", name: "colour", value, checked: value === chosen, ...named, style: value && { background: value } });
  };
  return h("fieldset.row", {}, h("legend", {}, "Colour"), [...new Set(["", ...COLOURS, chosen])].map(choice));
}

function more(state) {
  const choice = (label, name, choices) => field(label, select({ name }, choices, state.get(name) ?? ""));
  const day = (name) => input(state, name, { value: periodOf(state) ? null : state.get(name), placeholder: "year-month-day" });
  const fields = [
    field("From", day("after")),
    field("Before", day("before")),
    field("Longer side, at least", input(state, "min_size", { type: "number", min: 0, placeholder: "pixels" })),
    field("Longer side, at most", input(state, "max_size", { type: "number", min: 0, placeholder: "pixels" })),
    field("File name", input(state, "pattern", { placeholder: "*logo*" })),
    choice("Transparency", "transparent", [["", "Any"], ["true", "Transparent"], ["false", "Opaque"]]),
    choice("Copies", "stack", [["", "Stacked"], ["no", "Apart"]]),
  ];
  if (state.has("like") && !needsAuto(state)) {
    const methods = methodsFor(state).filter(({ name }) => status.methods.includes(name));
    fields.push(choice("Method", "method", methods.map(({ name, label }) => [name === "auto" ? "" : name, label])), weights(state));
  }
  return h("details", {}, h("summary", {}, "More"), h("div.fields", {}, fields));
}

function weights(state) {
  const given = new Map(state.getAll("by").map((item) => item.split("=")));
  const slider = (family) => {
    const value = given.has(family) ? (given.get(family) ?? 1) : "0";
    return field(`${capital(family)}’s weight`, h("input", { name: `by:${family}`, type: "range", min: "0", max: 1, step: 0.1, value }));
  };
  return [status.families.map(slider), h("p.faint.across", {}, "With every weight at zero, Lookalike weighs the evidence itself.")];
}
