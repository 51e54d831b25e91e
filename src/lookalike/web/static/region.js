// A picture with a box on it. Regions are [x, y, width, height] in the original's pixels.

import { h } from "./dom.js";

const LEAST_DRAG = 8;

export function framed(details, region, alt) {
  const frame = h("div.framed", {}, h("img", { src: details.view, alt, draggable: "false" }), h("div.box"));
  place(frame, details, region);
  return frame;
}

export function selectable(details, region, onRegion) {
  const frame = framed(details, region, "The example");
  let from;
  const point = (event) => {
    const { left, top, width, height } = frame.getBoundingClientRect();
    const share = (value) => Math.min(1, Math.max(0, value));
    return [share((event.clientX - left) / width) * details.width, share((event.clientY - top) / height) * details.height];
  };
  const box = (event) => {
    const [a, b] = [point(from), point(event)];
    return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1])].map(Math.round);
  };
  frame.classList.add("selectable");
  frame.onpointerdown = (event) => {
    from = event;
    frame.setPointerCapture(event.pointerId);
  };
  frame.onpointermove = (event) => from && place(frame, details, box(event));
  frame.onpointerup = (event) => {
    const dragged = from && Math.min(Math.abs(event.clientX - from.clientX), Math.abs(event.clientY - from.clientY));
    if (dragged >= LEAST_DRAG) onRegion(box(event));
    else place(frame, details, region);
    from = null;
  };
  return frame;
}

function place(frame, details, region) {
  const box = frame.querySelector(".box");
  box.hidden = !region;
  if (!region) return;
  const [left, top, width, height] = region.map((value, i) => `${(100 * value) / (i % 2 ? details.height : details.width)}%`);
  Object.assign(box.style, { left, top, width, height });
}
