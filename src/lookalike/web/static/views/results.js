// The results of a search: good matches first, and weaker ones under a divider.

import { Grid } from "../grid/grid.js";
import { Hits, isWeak } from "../grid/lists.js";
import { go } from "../page/address.js";
import { button, message, switcher } from "../page/controls.js";
import { fill, h } from "../page/dom.js";
import { status } from "../page/status.js";
import { counted } from "../page/wording.js";
import { FILTERS, RANKING, SUBJECT, hasSubject, picked } from "../query/parts.js";
import { nothingFound } from "./empty.js";

/** Good matches are counted, and sorted by date, up to this number. */
const MOST_COUNTED = 500;
const COUNTING_DELAY_MS = 300;

export const searchParameters = (state, names) => ({ ...picked(state, names), distinct: state.get("stack") !== "no" });

class Matches extends Hits {
  get good() {
    const first = this.items.findIndex(isWeak);
    return first < 0 ? this.items.length : first;
  }

  get isCounted() {
    return this.good < this.items.length || (this.isComplete && this.items.length < this.most);
  }

  get sections() {
    const [good, end] = [this.good, this.items.length];
    const weaker = { start: good, end, title: good ? "Weaker matches" : "The closest there is", look: "divider" };
    return [{ start: 0, end: good }, weaker].filter((section) => section.end > section.start);
  }
}

export const results = {
  uses: [...SUBJECT, ...FILTERS, ...RANKING, "stack", "sort"],
  waiting: "Searching",
  open(state, signal) {
    const [grid, head] = [new Grid("Results", signal), h("div")];
    const isByDate = state.get("sort") === "date";
    const parameters = { ...searchParameters(state, [...SUBJECT, ...FILTERS, ...RANKING]), ...(isByDate && { sort: "date", matches: true }) };
    const countGood = async (list) => {
      while (!list.isCounted && list.items[0]?.confidence != null && list.items.length < MOST_COUNTED) await list.need(0, list.items.length);
      grid.relayout();
    };
    grid.addEventListener("layout", () => grid.list instanceof Matches && fill(head, summary(grid.list, state)));
    return {
      element: h("div.results", {}, head, grid.element),
      grids: [grid],
      place: () => grid.place(),
      async load(place) {
        const list = new Matches(parameters, signal, isByDate ? MOST_COUNTED : Infinity);
        if (isByDate) await list.need(0, MOST_COUNTED);
        await grid.show(list, place);
        // The first thumbnails go first. If this fails, the count keeps its "+".
        setTimeout(() => countGood(list).catch(() => {}), COUNTING_DELAY_MS);
      },
    };
  },
};

function summary(list, state) {
  const { good, items, isCounted } = list;
  const soFar = status.indexing || Object.values(status.left).some(Boolean) ? "Indexing is not finished, so more may come." : "";
  if (!items.length && state.has("sort")) return message("No good match", soFar, button("Show the closest", () => go({ sort: null })));
  if (!items.length) return nothingFound(state);
  const heading = (title, note, ...more) => h("div.heading", {}, h("h2", { "aria-live": "polite" }, title), h("span.faint", {}, note), more);
  const count = (noun, plural) => (isCounted ? counted(good, noun, plural) : `${good.toLocaleString()}+ ${plural}`);
  if (!hasSubject(state)) return heading(count("picture", "pictures"), soFar);
  if (items[0].confidence == null) return heading("Closest first", "This method does not tell good matches from weak ones.");
  if (!good) return heading("No good match", soFar || "Probably no picture here shows that.");
  const order = switcher("Order", [[null, "Best"], ["date", "Newest"]], state.get("sort"), (sort) => go({ sort }));
  return heading(count("good match", "good matches"), soFar, good > 1 && order);
}
