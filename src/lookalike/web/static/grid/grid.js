// A grid that scrolls with the window, and holds only the cards that are near it.
//
// A list is laid out in blocks. One that is not loaded has an estimated height, and whenever
// heights change, the window is scrolled so that the card at its top stays where it was.

import { clamp, h, px } from "../page/dom.js";
import { headerHeight } from "../page/header.js";
import { server } from "../page/status.js";
import { selection } from "../selection/selection.js";
import { card } from "./card.js";
import { watchHandling } from "./handling.js";
import { GAP, estimatedHeight, justify, meanArea } from "./layout.js";
import { Fixed } from "./lists.js";
import { sharpen } from "./sharpen.js";

const HEADING_HEIGHT = 52;
const MARGIN = 600; // Cards this far outside the window are drawn too.
const SETTLING_MS = 120;

export class Grid extends EventTarget {
  list = new Fixed();
  /** The index of the card that Tab leads to, and that the arrow keys move. */
  cursor = 0;
  #blocks = [];
  #justified = new Map();
  #nodes = new Map();
  #width = 0;
  #area;
  #timer;

  /** `note(picture, index)` gives a card's label, such as its rank. */
  constructor(label, signal, { note } = {}) {
    super();
    Object.assign(this, { signal, note });
    this.element = h("div.grid", { role: "group", "aria-label": label });
    const observer = new ResizeObserver(() => this.element.clientWidth !== this.#width && this.relayout());
    observer.observe(this.element);
    signal.addEventListener("abort", () => observer.disconnect());
    addEventListener("scroll", () => this.#draw(), { signal });
    addEventListener("resize", () => this.#draw(), { signal });
    selection.addEventListener("change", () => this.#draw(), { signal });
    server.addEventListener("returned", () => this.#retryImages(), { signal });
    watchHandling(this);
  }

  /** Show `list` at a place that `place()` gave; without one, where the user is now. */
  async show(list, saved) {
    const first = saved ?? this.place();
    await (first.top ? list.locate(first.top) : list.need(0, 1));
    const place = saved ?? this.place(); // They may have scrolled meanwhile.
    const [top, cursor] = await Promise.all([place.top, place.cursor].map((spot) => spot && list.locate(spot)));
    if (top) await list.need(top, top + this.#screenful());
    this.signal.throwIfAborted();
    Object.assign(this, { list, cursor: cursor ?? 0 });
    this.#area = meanArea(list.items.filter(Boolean));
    this.#justified.clear();
    this.#layout();
    if (place.top && list.items.length) this.#scrollTo(top, place.top.offset);
    this.#draw();
    if (place.hasFocus) this.#focusCursor();
  }

  place() {
    const top = scrollY > 0 && this.#top();
    return {
      top: top && { ...this.#spot(top.index), offset: top.offset },
      cursor: this.cursor > 0 && this.#spot(this.cursor),
      hasFocus: this.element.contains(document.activeElement),
    };
  }

  /** Lay out again after the list has grown or the width has changed. */
  relayout() {
    const top = scrollY > 0 && this.#top();
    this.#layout();
    if (top) this.#scrollTo(top.index, top.offset);
    this.#draw();
  }

  /** Move the cursor to a card, and bring it into view. */
  async goTo(index) {
    this.cursor = clamp(index, 0, this.list.items.length - 1);
    const block = this.#blockOf(this.cursor);
    if (!block.boxes) await this.#load(block);
    this.#draw();
    this.#focusCursor()?.scrollIntoView({ block: "nearest" });
  }

  /** The index of the card in the row above (-1) or below (1) that is nearest to the cursor. */
  neighbour(direction) {
    const from = this.#boxOf(this.cursor);
    const distance = (box) => Math.abs(box.left + box.width / 2 - from.left - from.width / 2);
    let best;
    for (let index = this.cursor + direction; index >= 0 && index < this.list.items.length; index += direction) {
      const box = this.#boxOf(index);
      if (box.top === from.top) continue;
      if (best && (box.top !== best.box.top || distance(box) >= distance(best.box))) break;
      best = { index, box };
    }
    return best?.index ?? this.cursor;
  }

  /** Each section with the place where it starts, from 0 to 1 of the grid's height. */
  landmarks() {
    const height = this.element.offsetHeight;
    return this.#blocks.filter((x) => x.start === x.section.start).map((x) => ({ ...x.section, at: (x.top - HEADING_HEIGHT) / height }));
  }

  get #rowHeight() {
    return Math.round(clamp(80 + this.#width / 10, 110, 240));
  }

  #screenful() {
    return Math.ceil((innerWidth * innerHeight) / this.#rowHeight ** 2 / 2);
  }

  #layout() {
    if (this.#width !== this.element.clientWidth) this.#justified.clear();
    this.#width = this.element.clientWidth;
    this.#blocks = [];
    let top = 0;
    for (const section of this.#width ? this.list.sections : []) {
      if (section.title) top += HEADING_HEIGHT;
      for (let start = section.start; start < section.end; start += this.list.blockSize) {
        const end = Math.min(section.end, start + this.list.blockSize);
        const shape = this.#shapeOf(start, end);
        this.#blocks.push({ section, start, end, top, ...shape });
        top += shape.height;
      }
    }
    this.element.style.height = `${Math.max(0, top - GAP)}px`;
    this.dispatchEvent(new Event("layout"));
  }

  #shapeOf(start, end) {
    const key = `${start}-${end}`;
    if (!this.#justified.has(key) && this.list.has(start, end)) {
      const isEven = Number.isFinite(this.list.blockSize); // A short row would show where a block ends.
      this.#justified.set(key, justify(this.list.items.slice(start, end), this.#width, this.#rowHeight, isEven));
    }
    return this.#justified.get(key) ?? { height: estimatedHeight(end - start, this.#area, this.#width, this.#rowHeight) };
  }

  #blockOf(index) {
    return this.#blocks.find((block) => index < block.end);
  }

  #boxOf(index, block = this.#blockOf(index)) {
    const share = (index - block.start) / (block.end - block.start);
    const box = block.boxes?.[index - block.start] ?? { left: 0, top: share * block.height, width: 0, height: 0 };
    return { ...box, top: block.top + box.top };
  }

  /** The blocks and the indexes that lie within `margin` of the window. */
  #near(margin) {
    const origin = this.element.getBoundingClientRect().top;
    const [from, to] = [headerHeight() - origin - margin, innerHeight - origin + margin];
    const blocks = this.#blocks.filter((block) => block.top + block.height > from && block.top - HEADING_HEIGHT < to);
    const within = ({ top, boxes = [], start }) => boxes.flatMap((box, i) => (top + box.top + box.height > from && top + box.top < to ? start + i : []));
    return { blocks, indexes: blocks.flatMap(within), from, origin };
  }

  /** The first card in the window, and how far down the window it is. */
  #top() {
    const { blocks: [block], indexes, from, origin } = this.#near(0);
    if (!block) return null;
    const index = indexes[0] ?? block.start + Math.floor(clamp((from - block.top) / block.height, 0, 0.999) * (block.end - block.start));
    return { index, offset: origin + this.#boxOf(index).top };
  }

  #scrollTo(index, offset) {
    if (!this.#blockOf(index)) return;
    const distance = this.element.getBoundingClientRect().top + this.#boxOf(index).top - offset;
    if (Math.abs(distance) >= 1) scrollBy(0, distance);
  }

  #spot(index) {
    const { month, start, end } = this.#blockOf(index)?.section ?? {};
    return { id: this.list.items[index]?.id, index, month, fromStart: index - start, fromEnd: end - index };
  }

  #draw() {
    const { blocks, indexes } = this.#near(MARGIN);
    const wanted = new Map();
    const keep = (key, make, box) => {
      const node = wanted.set(key, this.#nodes.get(key) ?? make()).get(key);
      Object.assign(node.style, px(box));
      return node;
    };
    const order = [...new Set([...indexes, this.cursor])].sort((a, b) => a - b).filter((index) => this.list.items[index] && this.#blockOf(index)?.boxes);
    for (const { section, start, top, height, boxes } of blocks) {
      const { title, note } = section;
      if (title && start === section.start) keep(`${title} ${note}`, () => heading(section), { top: top - HEADING_HEIGHT, height: HEADING_HEIGHT });
      if (!boxes) keep(`pending ${start}`, () => h("div.pending"), { top, height: height - GAP });
    }
    for (const index of order) this.#place(index, keep);
    this.#arrange(wanted);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#settle(blocks), SETTLING_MS);
    if (indexes.at(-1) === this.list.items.length - 1) this.#load({ start: indexes.at(-1), end: indexes.at(-1) + 1 });
  }

  #place(index, keep) {
    const picture = this.list.items[index];
    const note = this.note?.(picture, index);
    const key = [picture.id, picture.relation, picture.copies?.length, picture.offline, note].join();
    const node = keep(key, () => card(picture, note), this.#boxOf(index));
    node.dataset.index = index;
    node.classList.toggle("selected", selection.has(picture));
    node.querySelector("[role=checkbox]").ariaChecked = selection.has(picture);
    for (const control of node.querySelectorAll("a, button")) control.tabIndex = index === this.cursor ? 0 : -1;
  }

  /** Put the nodes in order without moving one that has the focus, which would lose it. */
  #arrange(wanted) {
    for (const [key, node] of this.#nodes) if (!wanted.has(key)) node.remove();
    let next = null;
    for (const node of [...wanted.values()].reverse()) {
      const isInPlace = node.parentNode && (node.nextSibling === next || node.contains(document.activeElement));
      if (!isInPlace) this.element.insertBefore(node, next);
      next = node;
    }
    this.#nodes = wanted;
  }

  /** Once the scrolling rests, fetch what it came to. */
  #settle(blocks) {
    if (this.signal.aborted) return;
    for (const block of blocks) if (!block.boxes) this.#load(block);
    const visible = new Set(this.#near(0).indexes);
    if (visible.size && !visible.has(this.cursor) && !this.element.contains(document.activeElement) && !document.querySelector("dialog")) {
      [this.cursor] = visible; // Tab is to lead to a card in the window.
      this.#draw();
    }
    const cards = [...this.#nodes.values()].filter((node) => visible.has(Number(node.dataset.index)));
    sharpen(cards.map((node) => [node, this.list.items[node.dataset.index]]));
  }

  async #load({ start, end }) {
    // If this fails the server is away or the index has changed, and either reloads the view.
    if (await this.list.need(start, end).catch(() => false)) this.relayout();
  }

  #focusCursor() {
    const link = this.element.querySelector(".open[tabindex='0']");
    link?.focus({ preventScroll: true });
    return link;
  }

  #retryImages() {
    for (const image of this.element.querySelectorAll("img")) if (image.complete && !image.naturalWidth) image.src = image.src;
  }
}

const heading = ({ title, note, look }) => h(`div.heading.${look ?? ""}`, {}, h("h2", {}, title), h("span.faint", {}, note));
