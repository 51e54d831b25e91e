// What a grid shows. Every list has:
//   items             its pictures, with holes where they are not loaded
//   sections          `{start, end, title, note}`, which together cover the list
//   has(start, end)   whether that range is loaded
//   need(start, end)  load that range; resolves to whether anything came
//   locate(spot)      load round a place that a grid remembered, and give its index now

import { get } from "../page/api.js";
import { clamp } from "../page/dom.js";
import { counted, monthName } from "../page/wording.js";
import { withUploads } from "../query/uploads.js";

const GOOD_MATCH = 0.5;
const FIRST_PAGE = 40;
const LARGEST_PAGE = 500;
const TIMELINE_PAGE = 200;

export const isWeak = ({ confidence }) => confidence != null && confidence < GOOD_MATCH;

/** Pictures that are all at hand. */
export class Fixed {
  blockSize = Infinity;

  constructor(items = []) {
    this.items = items;
  }

  get sections() {
    return [{ start: 0, end: this.items.length }];
  }

  has() {
    return true;
  }

  async need() {
    return false;
  }

  async locate({ id, index }) {
    await this.need(index, index + 1);
    const found = this.items.findIndex((item) => item?.id === id);
    return found < 0 ? clamp(index, 0, this.items.length - 1) : found;
  }
}

/** The results of a search. Each page is as long as all before it, since the server ranks anew. */
export class Hits extends Fixed {
  isComplete = false;
  #loading;

  constructor(parameters, signal, most = Infinity) {
    super();
    Object.assign(this, { parameters, signal, most });
  }

  async need(start, end) {
    const before = this.items.length;
    while (!this.isComplete && end >= this.items.length) await (this.#loading ??= this.#more(end).finally(() => (this.#loading = null)));
    return this.items.length > before;
  }

  async #more(end) {
    const start = this.items.length;
    const k = Math.min(this.most - start, clamp(Math.max(start, end + 1 - start), FIRST_PAGE, LARGEST_PAGE));
    const examples = [this.parameters.like ?? [], this.parameters.unlike ?? []].flat();
    const { hits } = await withUploads(examples, () => get("search", { ...this.parameters, start, k }, this.signal));
    const known = new Set(this.items.map(({ id }) => id));
    const fresh = hits.filter(({ id }) => !known.has(id));
    this.items.push(...fresh);
    this.isComplete = hits.length < k || !fresh.length || this.items.length >= this.most;
  }
}

/** The collection, newest first, by month. Only the pages that are looked at are loaded. */
export class Timeline extends Fixed {
  blockSize = TIMELINE_PAGE;
  #pages = new Map();

  constructor(months, filters, signal) {
    super();
    let end = 0;
    const section = ([month, count]) => ({ month, start: end, end: (end += count), title: monthName(month), note: counted(count, "picture") });
    Object.assign(this, { months: Object.entries(months).map(section), filters, signal });
    this.items.length = end;
  }

  get sections() {
    return this.months;
  }

  has(start, end) {
    return !this.#missing(start, end).length;
  }

  async need(start, end) {
    const missing = this.#missing(start, end);
    for (const page of missing) if (!this.#pages.has(page)) this.#pages.set(page, this.#load(page));
    await Promise.all(missing.map((page) => this.#pages.get(page)));
    return missing.length > 0;
  }

  #missing(start, end) {
    const [first, last] = [start, end - 1].map((index) => Math.floor(clamp(index, 0, this.items.length - 1) / TIMELINE_PAGE));
    const pages = Array.from({ length: this.items.length && last - first + 1 }, (_, i) => first + i);
    return pages.filter((page) => this.#pages.get(page) !== "loaded");
  }

  async #load(page) {
    const start = page * TIMELINE_PAGE;
    const parameters = { ...this.filters, start, k: Math.min(TIMELINE_PAGE, this.items.length - start) };
    const { pictures } = await get("pictures", parameters, this.signal).finally(() => this.#pages.delete(page));
    pictures.forEach((picture, i) => (this.items[start + i] = picture));
    this.#pages.set(page, "loaded");
  }

  /** New pictures shift the indexes. So the picture is sought from each end of its month. */
  async locate({ id, index, month, fromStart, fromEnd }) {
    const section = this.months.find((each) => each.month <= month);
    const guesses = section ? [section.end - fromEnd, section.start + fromStart].map((x) => clamp(x, section.start, section.end - 1)) : [index];
    for (const guess of guesses) {
      await this.need(guess - TIMELINE_PAGE, guess + TIMELINE_PAGE);
      const found = this.items.findIndex((item) => item && item.id === id);
      if (found >= 0) return found;
    }
    return clamp(guesses[0], 0, this.items.length - 1);
  }
}
