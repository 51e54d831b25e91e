// Browsing: all pictures that pass the filters, newest first.

import { Grid } from "../grid/grid.js";
import { Timeline } from "../grid/lists.js";
import { scrubber } from "../grid/scrubber.js";
import { get } from "../page/api.js";
import { fill, h } from "../page/dom.js";
import { FILTERS, picked } from "../query/parts.js";
import { nothingFound } from "./empty.js";

export const timeline = {
  uses: FILTERS,
  waiting: "Opening",
  open(state, signal) {
    const [grid, notice, filters] = [new Grid("Pictures", signal), h("div"), picked(state, FILTERS)];
    return {
      element: h("div.timeline", {}, notice, grid.element, scrubber(grid, signal)),
      grids: [grid],
      place: () => grid.place(),
      async load(place) {
        const { months } = await get("facets", filters, signal);
        const list = new Timeline(months, filters, signal);
        fill(notice, !list.items.length && nothingFound(state));
        await grid.show(list, place);
      },
    };
  },
};
