// The viewer: one picture in the whole window, and the way to the next.

import { amend, closeOverlay, current } from "../page/address.js";
import { button, failure, iconButton } from "../page/controls.js";
import { modal } from "../page/dialog.js";
import { boxStyle, fill, h, onKeys } from "../page/dom.js";
import { server } from "../page/status.js";
import { nameOf } from "../page/wording.js";
import { searchAfresh } from "../query/parts.js";
import { factsOf } from "../query/uploads.js";
import { selection } from "../selection/selection.js";
import { film, isFilm, sizeOf, still } from "./media.js";
import { panel } from "./panel.js";
import { Zoom } from "./zoom.js";

/** `beneath` is the view that it covers. */
export const viewer = (state, signal, beneath) => new Viewer(signal, beneath).dialog;

class Viewer {
  #title = h("h2.clipped");
  #stage = h("div.stage");
  #note = h("p.note", { role: "status" });
  #panel = h("aside", { "aria-label": "About this picture", tabindex: 0 });
  #level = button("", () => this.#zoom.toggle(), { look: "quiet.level", title: "Zoom (Z)" });
  #check = iconButton("check", "Select", () => this.#select(), { role: "checkbox", "aria-checked": "false", look: "check" });
  #info = iconButton("info", "Details", () => this.#showPanel(this.#panel.hidden));
  #steps = [iconButton("left", "Previous", () => this.#step(-1), { look: "previous" }), iconButton("right", "Next", () => this.#step(1), { look: "next" })];
  #zoom;
  #grid;
  #hit;
  #shown;
  #showing;

  constructor(signal, { view, ready }) {
    Object.assign(this, { signal, view });
    this.#zoom = new Zoom(signal, (direction) => this.#step(direction));
    this.#zoom.addEventListener("change", () => fill(this.#level, `${Math.round(100 * this.#zoom.magnification)}%`));
    const head = h("div.head", {}, iconButton("close", "Close", closeOverlay), this.#title, this.#level, this.#check, this.#info);
    this.dialog = modal("viewer", "Viewer", head, h("div.theatre", {}, this.#stage, this.#steps, this.#note), this.#panel);
    const keys = {
      ...this.#zoom.keys,
      ArrowLeft: () => this.#step(-1),
      ArrowRight: () => this.#step(1),
      z: () => this.#zoom.toggle(),
      i: () => this.#info.click(),
      x: () => this.#select(),
      s: () => this.#shown && searchAfresh({ like: [this.#shown.id] }),
    };
    addEventListener("keydown", onKeys(keys), { signal, capture: true });
    this.#showPanel(localStorage.getItem("panel") !== "hidden");
    this.#grid = view.grids?.find((grid) => grid.element.contains(document.activeElement));
    signal.addEventListener("abort", () => this.#leave());
    server.addEventListener("returned", () => this.#open(), { signal });
    addEventListener("popstate", () => current().has("open") && this.#open(), { signal });
    ready.then(() => this.#open());
  }

  get #index() {
    return this.#grid?.list.items.findIndex((item) => item && item.id === this.#hit?.id) ?? -1;
  }

  async #open() {
    const id = current().get("open");
    const find = (grid) => grid.list.items.find((item) => item?.id === id);
    this.#grid ??= this.view.grids?.find(find);
    try {
      this.#show((this.#grid && find(this.#grid)) ?? (await factsOf(id)));
    } catch (error) {
      fill(this.#stage, failure(error));
    }
  }

  async #step(direction) {
    const index = this.#index + direction;
    if (this.#index < 0 || index < 0) return;
    const { list } = this.#grid;
    if (!list.items[index + direction] && (await list.need(index - 1, index + 2).catch(() => false))) this.#grid.relayout();
    if (!list.items[index] || this.signal.aborted) return;
    this.#grid.cursor = index;
    amend({ open: list.items[index].id });
    this.#show(list.items[index]);
  }

  #show(hit, shown = hit) {
    if (this.signal.aborted) return;
    [this.#hit, this.#shown] = [hit, shown];
    this.#showing?.abort();
    this.#showing = new AbortController();
    this.#title.textContent = this.#title.title = nameOf(shown.path);
    this.#check.ariaChecked = selection.has(shown);
    this.#steps[0].hidden = this.#index <= 0;
    this.#steps[1].hidden = this.#index < 0 || this.#index >= this.#grid.list.items.length - 1;
    fill(this.#note);
    fill(this.#panel, panel(hit, shown, (copy) => this.#show(hit, copy)));
    if (isFilm(shown) && !shown.offline) this.#showFilm(shown);
    else this.#showStill(shown);
  }

  #showFilm(picture) {
    const onFailure = () => {
      if (picture !== this.#shown) return;
      this.#showStill(picture);
      fill(this.#note, "This browser cannot play the film, so one frame is shown.");
    };
    this.#level.hidden = true;
    this.#zoom.clear();
    fill(this.#stage, film(picture, onFailure));
  }

  #showStill(picture) {
    const onFailure = () => fill(this.#note, "The file cannot be read now, so its thumbnail is shown.");
    const image = still(picture, this.#zoom, AbortSignal.any([this.signal, this.#showing.signal]), { onFailure });
    const isWhole = picture.region?.[2] * picture.region?.[3] > 0.95 * picture.width * picture.height;
    const box = picture.region && !isWhole && h("div.box", { style: boxStyle(picture.region, picture) });
    const content = h("div.content", { role: "img", "aria-label": nameOf(picture.path) }, image, box);
    const pane = h("div.pane", {}, content);
    this.#level.hidden = false;
    fill(this.#stage, pane);
    this.#zoom.clear();
    this.#zoom.add(pane, content, sizeOf(picture));
    this.#zoom.reset();
  }

  #showPanel(isShown) {
    this.#panel.hidden = !isShown;
    this.#info.ariaPressed = isShown;
    localStorage.setItem("panel", isShown ? "shown" : "hidden");
  }

  #select() {
    if (!this.#shown) return;
    selection.toggle(this.#shown);
    this.#check.ariaChecked = selection.has(this.#shown);
  }

  /** Back in the grid, the picture that was last shown is in view and has the focus. */
  #leave() {
    if (this.#index >= 0 && !this.#grid.signal.aborted && !current().has("dialog")) this.#grid.goTo(this.#index);
  }
}
