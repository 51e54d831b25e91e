// The collection on a self-organising map, and the pictures of one cell.

import { Grid } from "../grid/grid.js";
import { Fixed } from "../grid/lists.js";
import { sharpen } from "../grid/sharpen.js";
import { amend, current, go } from "../page/address.js";
import { get, previewUrl } from "../page/api.js";
import { iconButton, select } from "../page/controls.js";
import { fill, h, onKeys } from "../page/dom.js";
import { attempt } from "../page/notices.js";
import { status } from "../page/status.js";
import { counted } from "../page/wording.js";
import { withUploads } from "../query/uploads.js";
import { Zoom } from "../viewer/zoom.js";
import { nothingIndexed } from "./empty.js";

const CELL_PX = 48; // Eight times this is as large as a cell gets.
const RINGS = [0, 1, 2];
const SETTLING_MS = 200;

export const map = { uses: ["like", "region", "map"], waiting: "Arranging", open: (state, signal) => new MapView(state, signal) };

class MapView {
  element = h("div");
  #mosaic = h("div.mosaic.content");
  #pane = h("div.pane", {}, this.#mosaic);
  #heading = h("div.heading");
  #hint = h("p.faint");
  #layout;
  #zoom;
  #map;
  #cell;

  constructor(state, signal) {
    Object.assign(this, { state, signal, by: state.get("map"), grids: [new Grid("The cell’s pictures", signal)] });
    this.#zoom = new Zoom(signal);
    let timer;
    this.#zoom.addEventListener("change", () => (clearTimeout(timer), (timer = setTimeout(() => this.#sharpen(), SETTLING_MS))));
    const choices = [["", "By overall look"], ...status.families.map((x) => [x, `By ${x}`]), ["grey-histogram", "By grey histogram"]];
    const onchange = ({ target }) => go({ map: target.value, cell: null });
    const zooms = [iconButton("minus", "Zoom out", this.#zoom.keys["-"]), iconButton("plus", "Zoom in", this.#zoom.keys["+"])];
    const tools = h("div.row", {}, select({ "aria-label": "Arrange", "data-key": "arrange", onchange }, choices, this.by ?? ""), this.#hint, zooms);
    const board = h("section.board", { onkeydown: onKeys(this.#zoom.keys) }, tools, this.#pane);
    this.#layout = h("div.atlas", {}, board, h("section", {}, this.#heading, this.grids[0].element));
  }

  place() {
    return { zoom: this.#zoom.at, grid: this.grids[0].place() };
  }

  async load(place) {
    const [like, region] = [this.state.get("like"), this.state.get("region")];
    this.#map = await withUploads(like ? [like] : [], () => get("map", { by: this.by, like, region }, this.signal));
    const { size, cells, marked } = this.#map;
    if (!cells.length) return fill(this.element, nothingIndexed());
    if (!this.#layout.isConnected) fill(this.element, this.#layout);
    fill(this.#hint, marked ? `The frames mark the ${this.state.getAll("like").length > 1 ? "first " : ""}example’s cell and two rings.` : "Look-alikes lie together.");
    this.#mosaic.style.gridTemplate = `repeat(${size}, minmax(0, 1fr)) / repeat(${size}, minmax(0, 1fr))`;
    fill(this.#mosaic, cells.map(tile), marked && RINGS.map((reach) => ring(marked, reach, size)));
    if (place?.zoom) this.#zoom.at = place.zoom;
    this.#zoom.clear();
    this.#zoom.add(this.#pane, this.#mosaic, { width: size * CELL_PX, height: size * CELL_PX });
    await this.#showCell(place && (place.grid ?? {}));
  }

  update() {
    if (this.#map?.cells.length && this.#chosen() !== this.#cell) attempt(() => this.#showCell({}));
  }

  /** The one in the address, else the filled one that is nearest to the example, else the fullest. */
  #chosen() {
    const { cells, marked } = this.#map;
    const distance = ({ row, column }) => (marked ? Math.hypot(row - marked[0], column - marked[1]) : 0);
    const [usual] = cells.toSorted((a, b) => distance(a) - distance(b) || b.count - a.count);
    return current().get("cell")?.match(/^\d+\/\d+$/)?.[0] ?? nameOf(usual);
  }

  async #showCell(place) {
    const cell = (this.#cell = this.#chosen());
    for (const each of this.#mosaic.querySelectorAll("button")) each.ariaPressed = each.dataset.key === cell;
    const { pictures } = await get(`map/${cell}`, { by: this.by }, this.signal);
    if (cell !== this.#cell) return;
    fill(this.#heading, h("h2", {}, pictures.length ? `${counted(pictures.length, "picture")} in this cell` : "This cell is empty"));
    await this.grids[0].show(new Fixed(pictures), place);
  }

  #sharpen() {
    const tiles = [...this.#mosaic.querySelectorAll("button")].map((element, i) => [element, this.#map.cells[i].picture]);
    const { left, right } = this.#pane.getBoundingClientRect();
    sharpen(tiles.filter(([element]) => element.getBoundingClientRect().right > left && element.getBoundingClientRect().left < right));
  }
}

const nameOf = ({ row, column }) => `${row}/${column}`;

function tile(cell) {
  const { row, column, count, picture } = cell;
  const properties = {
    type: "button",
    style: { gridArea: `${row + 1} / ${column + 1}` },
    title: counted(count, "picture"),
    "aria-label": `Row ${row + 1}, column ${column + 1}: ${counted(count, "picture")}`,
    "data-key": nameOf(cell),
    onclick: () => amend({ cell: nameOf(cell) }),
  };
  return h("button", properties, h("img", { src: previewUrl(picture), alt: "", draggable: "false" }));
}

function ring(marked, reach, size) {
  const [first, last] = [marked.map((x) => Math.max(0, x - reach) + 1), marked.map((x) => Math.min(size, x + reach + 1) + 1)];
  return h(`div.ring.${reach ? "" : "own"}`, { style: { gridArea: [...first, ...last].join(" / ") } });
}
