// A grid that loads its next page when the end comes near, and follows the arrow keys.

import { call } from "./api.js";
import { card } from "./card.js";
import { failure, h, loading } from "./dom.js";
import { hasQuery, searchParameters, upload } from "./state.js";

const PAGE = 48;

export function resultGrid(overrides, signal, empty) {
  const grid = h("div.grid", { onkeydown: moveFocus });
  const end = h("div", {}, loading());
  const searching = hasQuery();
  const shown = new Set();
  let start = 0;
  const observer = new IntersectionObserver(([entry]) => entry.isIntersecting && more(), { rootMargin: "600px" });
  signal.addEventListener("abort", () => observer.disconnect());

  async function more() {
    observer.disconnect();
    const parameters = searchParameters({ ...overrides, start, k: PAGE });
    try {
      const answer = await call(searching ? "api/search" : "api/pictures", { parameters, body: upload(), signal });
      const pictures = answer.hits ?? answer.pictures;
      for (const picture of pictures.filter(({ id }) => !shown.has(id))) {
        shown.add(picture.id);
        grid.append(card(picture));
      }
      start += pictures.length;
      if (pictures.length === PAGE) observer.observe(end);
      else end.replaceChildren(start ? "" : empty());
    } catch (error) {
      end.replaceChildren(failure(error));
    }
  }

  more();
  return h("div", {}, grid, end);
}

function moveFocus(event) {
  const cards = [...event.currentTarget.children];
  const columns = cards.filter((each) => each.offsetTop === cards[0].offsetTop).length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  const next = step && !event.altKey && cards[cards.indexOf(event.target.closest(".card")) + step];
  if (!next) return;
  event.preventDefault();
  next.querySelector(".open").focus();
}
