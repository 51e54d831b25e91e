// Two methods' results for one query, side by side.

import { Grid } from "../grid/grid.js";
import { Hits } from "../grid/lists.js";
import { go } from "../page/address.js";
import { message, select } from "../page/controls.js";
import { fill, h } from "../page/dom.js";
import { methodsFor } from "../query/methods.js";
import { FILTERS, SUBJECT, hasSubject } from "../query/parts.js";
import { nothingFound, nothingIndexed } from "./empty.js";
import { searchParameters } from "./results.js";

const DEPTH = 40;

export const compare = {
  uses: [...SUBJECT, ...FILTERS, "stack", "left", "right"],
  waiting: "Searching",
  open(state, signal) {
    const element = h("div");
    if (!hasSubject(state)) {
      const advice = () => message("Compare two methods", "Search for words or a picture. Two rankings of it appear here, side by side.");
      return { element, place: () => ({}), load: () => fill(element, nothingIndexed() ?? advice()) };
    }
    const methods = methodsFor(state);
    const usual = [methods[0], methods[2] ?? methods[1]];
    const sides = ["left", "right"].map((name, i) => side(name, methods.find((x) => x.name === state.get(name)) ?? usual[i], methods));
    const grids = sides.map(({ method }, i) => new Grid(method.label, signal, { note: ({ id }, index) => rank(index, id, sides[1 - i].list) }));
    const notice = h("p.faint.agreement");
    fill(element, notice, h("div.compare", {}, sides.map(({ head }, i) => h("section", {}, head, grids[i].element))));
    element.onpointerover = ({ target }) => {
      for (const card of element.querySelectorAll(".card")) card.classList.toggle("twin", card.dataset.id === target.closest(".card")?.dataset.id);
    };
    return {
      element,
      grids,
      place: () => ({ sides: grids.map((grid) => grid.place()) }),
      async load(place) {
        const parameters = searchParameters(state, [...SUBJECT, ...FILTERS]);
        const lists = sides.map(({ method }) => new Hits({ ...parameters, ...method.parameters }, signal, DEPTH));
        await Promise.all(lists.map((list) => list.need(0, DEPTH)));
        sides.forEach((each, i) => (each.list = lists[i]));
        const shared = lists[0].items.filter(({ id }) => lists[1].items.some((other) => other.id === id)).length;
        const agreement = `They share ${shared} of their first ${lists[0].items.length}. In brackets: a picture’s rank on the other side.`;
        fill(notice, lists[0].items.length ? agreement : nothingFound(state));
        await Promise.all(grids.map((grid, i) => grid.show(lists[i], place && (place.sides?.[i] ?? {}))));
      },
    };
  },
};

function side(name, method, methods) {
  const properties = { "aria-label": `Method on the ${name}`, "data-key": name, onchange: ({ target }) => go({ [name]: target.value }) };
  const picker = select(properties, methods.map((each) => [each.name, each.label]), method.name);
  return { method, head: h("div.method", {}, picker, h("p.faint", {}, method.line)) };
}

function rank(index, id, other) {
  return `${index + 1} (${other.items.findIndex((item) => item.id === id) + 1 || "–"})`;
}
