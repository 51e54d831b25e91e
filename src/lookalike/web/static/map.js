// The Map view: a mosaic of the self-organising map, and the pictures of one cell.

import { call, pictureUrl } from "./api.js";
import { card } from "./card.js";
import { counted, failure, h, loading, message, select } from "./dom.js";
import { current, go, upload } from "./state.js";
import { status } from "./status.js";

export function mapView(signal) {
  const state = current();
  const by = state.has("map") ? { by: state.get("map") } : {};
  const like = state.has("like") ? { like: state.get("like") } : {};
  const picker = select(
    { "aria-label": "Arrange by", onchange: ({ target }) => go({ map: target.value, cell: null }) },
    [["", "By overall look"], ...status.families.map((x) => [x, `By ${x}`]), ["grey-histogram", "By grey histogram"]],
    state.get("map") ?? "",
  );
  const hint = h("p.faint", {}, "Look-alikes lie together.");
  const body = h("div", {}, loading("Arranging…"));
  call("api/map", { parameters: { ...by, ...like }, body: upload(), signal })
    .then((map) => {
      if (!map.cells.length) return body.replaceChildren(message("No pictures to arrange", "", "waiting"));
      if (map.marked) hint.append(" The frames mark your example’s cell and its two rings.");
      const cell = state.get("cell") ?? map.marked?.join("/");
      body.replaceChildren(h("div.atlas", {}, mosaic(map, cell), cellPictures(cell, by, signal)));
      body.querySelector("[aria-pressed]")?.focus({ preventScroll: true });
      if (state.has("cell")) body.querySelector(".atlas > :last-child").scrollIntoView({ block: "nearest" });
    })
    .catch((error) => body.replaceChildren(failure(error)));
  return h("div", {}, h("div.row.toolbar", {}, picker, hint), body);
}

function mosaic({ size, cells, marked }, chosen) {
  const tile = ({ row, column, count, picture }) => {
    const cell = `${row}/${column}`;
    const properties = {
      style: { gridArea: `${row + 1} / ${column + 1}` },
      title: counted(count, "picture"),
      "aria-label": `Row ${row + 1}, column ${column + 1}: ${counted(count, "picture")}`,
      "aria-pressed": cell === chosen && "true",
      onclick: () => go({ cell }),
    };
    return h("button", properties, h("img", { src: pictureUrl(picture.id, "preview"), alt: "" }));
  };
  const ring = (reach) => {
    const [first, last] = [(x) => Math.max(0, x - reach) + 1, (x) => Math.min(size, x + reach + 1) + 1];
    return h(`div.ring.${reach ? "" : "own"}`, { style: { gridArea: [...marked.map(first), ...marked.map(last)].join(" / ") } });
  };
  const tracks = `repeat(${size}, minmax(0, 1fr))`;
  return h("div.mosaic", { style: { gridTemplate: `${tracks} / ${tracks}` } }, cells.map(tile), marked && [0, 1, 2].map(ring));
}

function cellPictures(cell, parameters, signal) {
  if (!/^\d+\/\d+$/.test(cell)) return message("Choose a cell", "Its pictures appear here.");
  const holder = h("div", {}, loading());
  call(`api/map/${cell}`, { parameters, signal }).then(
    ({ pictures }) => holder.replaceChildren(pictures.length ? h("div.grid", {}, pictures.map((x) => card(x))) : message("This cell is empty", "")),
    (error) => holder.replaceChildren(failure(error)),
  );
  return holder;
}
