// The panel that shows what is being searched for, and lets it be changed.

import { detailsOf, pictureUrl } from "./api.js";
import { byId, counted, h } from "./dom.js";
import { selectable } from "./region.js";
import { current, go, hasQuery, mainExample, marks, searchFrom, upload } from "./state.js";

export function showQuery() {
  const state = current();
  const panel = byId("query");
  panel.hidden = !hasQuery() || ["duplicates", "map"].includes(state.get("view"));
  if (panel.hidden) return;
  const example = mainExample();
  const others = state.getAll("like").slice(upload() ? 0 : 1);
  const region = state.get("region")?.split(",").map(Number);
  const parts = [example && (region ? "like this part" : "like this"), state.get("text") && `“${state.get("text")}”`, state.get("colour") && `in ${state.get("colour")}`];
  const holder = h("div", { hidden: !example });
  const about = h(
    "div.about",
    {},
    h("h2", {}, `Pictures ${!example && state.get("text") ? "of " : ""}${parts.filter(Boolean).join(", ")}`),
    h("p.faint", {}, example && "Drag a box on it to search for a part. ", "Mark results with + or − to steer."),
    h("div.row", {}, region && h("button", { onclick: () => go({ region: null }) }, "Whole picture"), h("button", { onclick: () => searchFrom(null) }, "Clear")),
  );
  const chips = h("div.row", {}, others.map((id) => chip("like", id)), state.getAll("unlike").map((id) => chip("unlike", id)));
  panel.replaceChildren(holder, about, chips, h("button.primary", { hidden: true, onclick: applyMarks }));
  const onRegion = (box) => go({ region: box.join(), like: upload() ? null : example });
  // If the example cannot be read, the results say why.
  if (example) detailsOf(example).then((details) => holder.append(selectable(details, region, onRegion)), () => holder.remove());
}

export function showMarks() {
  const button = byId("query").querySelector(".primary");
  button.hidden = !marks.size;
  button.textContent = `Search again with ${counted(marks.size, "mark")}`;
}

function applyMarks() {
  const withMarks = (kind) => [...current().getAll(kind), ...[...marks].filter(([, mark]) => mark === kind).map(([id]) => id)];
  const like = withMarks("like");
  const isAlone = like.length + Boolean(upload()) === 1;
  go({ like, unlike: withMarks("unlike"), region: isAlone ? current().get("region") : null });
}

function chip(kind, id) {
  const onclick = () => go({ [kind]: current().getAll(kind).filter((other) => other !== id) });
  const title = `Remove this ${kind}d picture`;
  return h(`button.chip.${kind}`, { title, "aria-label": title, onclick }, h("img", { src: pictureUrl(id, "preview"), alt: "" }));
}
