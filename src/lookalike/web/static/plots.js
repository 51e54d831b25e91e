// A picture's edge map with its eight rays, and its histograms.

import { h } from "./dom.js";

const DIRECTIONS = [[1, 0], [1, -1], [0, -1], [-1, -1], [-1, 0], [-1, 1], [0, 1], [1, 1]];
const STROKES = { red: "#e0564a", green: "#3aa76d", blue: "#4c86e8", grey: "currentColor" };

export function plots({ edges, rays, histograms }) {
  const lines = DIRECTIONS.flatMap(([x, y], i) => [
    h("line", { x1: 50, y1: 50, x2: 50 + 50 * x, y2: 50 + 50 * y, stroke: "#e08a12", "stroke-width": 0.8 }),
    h("text", { x: 50 + 58 * x, y: 53 + 58 * y, "text-anchor": "middle", "font-size": 10, fill: "#a85f00" }, String(rays[i])),
  ]);
  const edgeMap = h("svg", { viewBox: "-16 -16 132 132", role: "img", "aria-label": "Edge map" }, h("image", { href: edges, width: 100, height: 100, opacity: 0.7 }), lines);
  // Square roots, or a plain background would flatten all else.
  const top = Math.sqrt(Math.max(...Object.values(histograms).flat()));
  const curves = Object.entries(histograms).map(([name, shares]) => {
    const points = shares.map((share, i) => `${2 + (96 * i) / (shares.length - 1)},${96 - (90 * Math.sqrt(share)) / top}`);
    return h("polyline", { points: points.join(" "), fill: "none", stroke: STROKES[name], "vector-effect": "non-scaling-stroke" });
  });
  const histogram = h("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": "Histograms" }, curves);
  return h("div.plots", {}, h("div", {}, edgeMap, "Edges on eight rays"), h("div.histogram", {}, histogram, "Grey and colour, dark to light"));
}
