// The Search and Compare views.

import { h, message, select } from "./dom.js";
import { resultGrid } from "./grid.js";
import { FILTERS, current, go, hasQuery } from "./state.js";
import { status } from "./status.js";

function nothing() {
  if (FILTERS.some((name) => current().has(name))) return message("No picture passes the filters", "Loosen them under Options.");
  if (status.indexing) return message("Indexing has begun", "Pictures appear here as they are read.", "waiting");
  return message("No pictures here", "Add some to the folder, and they will appear.", "waiting");
}

export const searchView = (signal) => resultGrid({}, signal, nothing);

export function compareView(signal) {
  if (!hasQuery()) return message("Nothing to compare yet", "Search for something, then see two methods side by side.");
  const choices = [...status.methods, ...status.families.map((family) => [family, `${family} alone`])];
  const column = (side, usual) => {
    const method = current().get(side) ?? usual;
    const picker = select({ "aria-label": `Method on the ${side}`, onchange: ({ target }) => go({ [side]: target.value }) }, choices, method);
    return h("section", {}, picker, resultGrid({ method, by: null }, signal, nothing));
  };
  return h("div.pair.compare", {}, column("left", "auto"), column("right", current().has("text") ? "meaning" : "two-stage"));
}
