// Zoom and pan by wheel, drag, pinch, double click and keys, in one pane or in several together.

import { clamp, px } from "../page/dom.js";

const DRAG_PX = 5;
const SWIPE_PX = 60;
const KEY_FACTOR = 1.5;
const WHEEL_PX_PER_DOUBLING = 350;
const MOST_PX_PER_PIXEL = 8;
const LEAST_DOUBLE_CLICK = 2.5;

export class Zoom extends EventTarget {
  /** At scale 1 the content fits its pane. `x` and `y`, from 0 to 1, are its point in the middle. */
  at = { scale: 1, x: 0.5, y: 0.5 };
  keys = { "+": () => this.by(KEY_FACTOR), "=": () => this.by(KEY_FACTOR), "-": () => this.by(1 / KEY_FACTOR), 0: () => this.reset() };
  #panes = new Map();
  #observer = new ResizeObserver(() => this.#draw());

  /** `onSwipe` is given 1 or -1 when a finger flicks content that fits. */
  constructor(signal, onSwipe) {
    super();
    this.onSwipe = onSwipe;
    signal.addEventListener("abort", () => this.#observer.disconnect());
  }

  /** Lay `content` in `pane`. `size` is its own; to fit, it is enlarged `size.most` times at most. */
  add(pane, content, size) {
    this.#panes.set(pane, { content, size });
    this.#observer.observe(pane);
    this.#listen(pane);
  }

  clear() {
    this.#panes.clear();
    this.#observer.disconnect();
  }

  reset() {
    this.at = { scale: 1, x: 0.5, y: 0.5 };
    this.#draw();
  }

  /** How many of the screen's points one pixel of the content takes. */
  get magnification() {
    const [pane] = this.#panes.keys();
    return pane ? this.#fit(pane) * this.at.scale : 0;
  }

  /** Zoom about a pointer's place in `pane`; by default about the middle. */
  by(factor, pane = [...this.#panes.keys()][0], pointer) {
    if (!pane) return;
    const { left, top, width, height } = pane.getBoundingClientRect();
    const [dx, dy] = pointer ? [pointer.clientX - left - width / 2, pointer.clientY - top - height / 2] : [0, 0];
    this.#shift(pane, -dx, -dy);
    this.at.scale = clamp(this.at.scale * factor, 1, Math.max(LEAST_DOUBLE_CLICK, MOST_PX_PER_PIXEL / this.#fit(pane)));
    this.#shift(pane, dx, dy);
    this.#draw();
  }

  /** Between fitting and one pixel to a point. */
  toggle(pane = [...this.#panes.keys()][0], pointer) {
    if (this.at.scale > 1) this.reset();
    else if (pane) this.by(this.#fit(pane) < 0.8 ? 1 / this.#fit(pane) : LEAST_DOUBLE_CLICK, pane, pointer);
  }

  #fit(pane) {
    const { width, height, most = Infinity } = this.#panes.get(pane).size;
    return Math.min(pane.clientWidth / width, pane.clientHeight / height, most);
  }

  #extent(pane) {
    const { size } = this.#panes.get(pane);
    return [size.width, size.height].map((side) => side * this.#fit(pane) * this.at.scale);
  }

  #shift(pane, dx, dy) {
    const [width, height] = this.#extent(pane);
    this.at.x -= dx / width;
    this.at.y -= dy / height;
  }

  #draw() {
    const inside = (point, room, extent) => (extent <= room ? 0.5 : clamp(point, room / extent / 2, 1 - room / extent / 2));
    for (const [pane, { content }] of this.#panes) {
      if (!pane.clientWidth) continue;
      const [width, height] = this.#extent(pane);
      this.at.x = inside(this.at.x, pane.clientWidth, width);
      this.at.y = inside(this.at.y, pane.clientHeight, height);
      const [left, top] = [pane.clientWidth / 2 - this.at.x * width, pane.clientHeight / 2 - this.at.y * height];
      Object.assign(content.style, px({ left, top, width, height }));
      pane.classList.toggle("zoomed", this.at.scale > 1);
    }
    this.dispatchEvent(new Event("change"));
  }

  #listen(pane) {
    const pointers = new Map();
    let start, isDragging;
    pane.onwheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.ctrlKey ? 4 : 1); // A pinch on a touchpad comes with Ctrl.
      this.by(2 ** (-pixels / WHEEL_PX_PER_DOUBLING), pane, event);
    };
    pane.ondblclick = (event) => this.toggle(pane, event);
    pane.onpointerdown = (event) => {
      if (event.isPrimary) pointers.clear();
      pointers.set(event.pointerId, event);
      [start, isDragging] = event.isPrimary ? [event, false] : [null, true];
    };
    pane.onpointermove = (event) => {
      if (!pointers.has(event.pointerId) || !event.buttons) return;
      isDragging ||= apart(event, start) > DRAG_PX;
      if (!isDragging) return;
      pane.setPointerCapture(event.pointerId); // Not sooner, or a click would miss what it is on.
      const [before, other] = [pointers.get(event.pointerId), [...pointers.values()].find((x) => x.pointerId !== event.pointerId)];
      pointers.set(event.pointerId, event);
      if (other) return this.by(apart(event, other) / apart(before, other), pane, other);
      this.#shift(pane, event.clientX - before.clientX, event.clientY - before.clientY);
      this.#draw();
    };
    pane.onpointerup = (event) => {
      const [dx, dy] = pointers.delete(event.pointerId) && start ? [event.clientX - start.clientX, event.clientY - start.clientY] : [0, 0];
      if (this.at.scale === 1 && Math.abs(dx) > Math.max(SWIPE_PX, Math.abs(dy))) this.onSwipe?.(-Math.sign(dx));
    };
  }
}

const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
