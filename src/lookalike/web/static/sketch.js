// Draw an example.

import { h, showDialog } from "./dom.js";
import { searchFrom } from "./state.js";

const SIDE = 448;

export function showSketch() {
  const canvas = h("canvas", { width: SIDE, height: SIDE, "aria-label": "Drawing area" });
  const pen = canvas.getContext("2d");
  const colour = h("input", { type: "color", value: "#111111", "aria-label": "Pen colour" });
  const width = h("input", { type: "range", min: 2, max: 70, value: 8, "aria-label": "Pen width" });
  const clear = () => {
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, SIDE, SIDE);
  };
  const drawTo = (event) => {
    const scale = SIDE / canvas.clientWidth;
    pen.lineTo(event.offsetX * scale, event.offsetY * scale);
    pen.stroke();
  };
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    Object.assign(pen, { strokeStyle: colour.value, lineWidth: width.value, lineCap: "round", lineJoin: "round" });
    pen.beginPath();
    drawTo(event);
  };
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && drawTo(event);
  clear();
  const search = h("button.primary", { onclick: () => canvas.toBlob(searchFrom) }, "Search");
  showDialog("sketch", "Sketch", canvas, h("div.row", {}, colour, width, h("button", { onclick: clear }, "Clear"), search));
}
