// The list of groups, and the way through it.

import { amend, current, openOverlay } from "../page/address.js";
import { get, previewUrl, url } from "../page/api.js";
import { button, failure, loading, message } from "../page/controls.js";
import { clamp, fill, h, onKeys } from "../page/dom.js";
import { restAfter, server, status } from "../page/status.js";
import { bytes, counted, nameOf } from "../page/wording.js";
import { save } from "../selection/actions.js";
import { nothingIndexed } from "../views/empty.js";
import { Comparison } from "./comparison.js";

const LISTED_AROUND = 150;

export class Groups {
  element = h("div");
  #list = h("nav.groups", { "aria-label": "Groups" });
  #groups = null;
  #index = 0;
  #asked = 0;
  #comparison;

  /** `tools` is the place for the buttons that act on all groups. */
  constructor(isShots, tools, signal) {
    Object.assign(this, { isShots, tools, signal });
    this.#comparison = new Comparison(isShots, signal, { reload: () => this.#fetch(), step: (by) => this.#step(by) });
    const [next, previous] = [() => this.#step(1), () => this.#step(-1)];
    const keys = onKeys({ ArrowRight: next, ArrowDown: next, j: next, ArrowLeft: previous, ArrowUp: previous, k: previous, ...this.#comparison.keys });
    addEventListener("keydown", (event) => this.#groups?.length && !document.querySelector("dialog") && keys(event), { signal });
    server.addEventListener("status", () => this.#groups || !status.comparing || this.#showWaiting(), { signal });
  }

  /** The first comparison can take minutes, so the view does not wait for it. */
  load() {
    if (!this.#groups) this.#showWaiting();
    if (this.isFetching) this.isStale = true;
    else if (!this.isResting?.()) this.#fetch();
  }

  update() {
    if (this.#groups?.length) this.#show();
  }

  async #fetch() {
    const [asked, began] = [++this.#asked, performance.now()];
    // What was known when the question was put, since that is what the answer covers.
    const { pictures, indexing, offline } = status;
    [this.isFetching, this.isStale] = [true, false];
    try {
      const { groups } = await get("duplicates", { shots: this.isShots }, this.signal);
      if (asked !== this.#asked) return;
      [this.#groups, this.known] = [groups, { pictures, indexing, offline }];
      this.#show();
    } catch (error) {
      if (asked !== this.#asked) return;
      if (error.status !== 0 || !this.#groups) fill(this.element, failure(error));
    }
    [this.isFetching, this.isResting] = [false, restAfter(began)];
    if (this.isStale && !this.signal.aborted) this.load();
  }

  #showWaiting() {
    const [done, total] = status.comparing ?? [];
    fill(this.element, loading(total ? `Comparing: ${done.toLocaleString()} of ${total.toLocaleString()}` : "Comparing"));
  }

  #show() {
    const groups = this.#groups;
    fill(this.tools, groups.length > 0 && this.#tools());
    if (!groups.length) return fill(this.element, nothingIndexed() ?? this.#noneFound());
    const wanted = current().get("group");
    const found = groups.findIndex(({ members }) => members.some(({ id }) => id === wanted));
    this.#index = found < 0 ? Math.min(this.#index, groups.length - 1) : found;
    const first = Math.max(0, this.#index - LISTED_AROUND);
    const hadFocus = this.#list.contains(document.activeElement);
    fill(this.#list, groups.slice(first, this.#index + LISTED_AROUND).map((group, i) => entry(group, first + i === this.#index)));
    if (!this.#list.isConnected) fill(this.element, h("div.desk", {}, this.#list, this.#comparison.element));
    const chosen = this.#list.querySelector("[aria-current]");
    chosen.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (hadFocus) chosen.focus();
    this.#comparison.show(groups[this.#index], this.#index, groups.length);
  }

  #step(by) {
    amend({ group: this.#groups[clamp(this.#index + by, 0, this.#groups.length - 1)].members[0].id });
  }

  #tools() {
    const spare = this.#groups.reduce((sum, group) => sum + group.spare_bytes, 0);
    const count = this.isShots ? counted(this.#groups.length, "series", "series") : counted(this.#groups.length, "group");
    return [
      h("p.faint", {}, count, this.known.indexing && " so far", spare > 0 && ` · ${bytes(spare)} in identical files`),
      button("CSV", () => save(url("duplicates.csv", { shots: this.isShots })), { symbol: "table", "aria-label": "Export CSV" }),
      !this.isShots && button("Clean up…", () => openOverlay({ dialog: "clean" }), { look: "primary" }),
    ];
  }

  #noneFound() {
    const { pictures, indexing, offline } = this.known;
    const title = `No ${this.isShots ? "series" : "duplicates"} found${indexing ? " so far" : ""}`;
    const limits = [indexing && "Indexing is not finished.", offline && "Files that are offline were left out."];
    return message(title, [`Among the ${counted(pictures, "indexed picture")}.`, ...limits].filter(Boolean).join(" "));
  }
}

function entry({ members }, isChosen) {
  const [best] = members;
  const properties = { type: "button", "aria-current": isChosen && "true", tabindex: isChosen ? 0 : -1, onclick: () => amend({ group: best.id }) };
  const words = h("span", {}, h("b.clipped", {}, nameOf(best.path)), h("span.faint", {}, counted(members.length, "file")));
  return h("button.file", properties, h("img", { src: previewUrl(best), alt: "", loading: "lazy" }), words);
}
