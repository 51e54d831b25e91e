// What Paik's method ranks by: a picture's edge map with its eight rays, and its histograms.

import { get } from "../page/api.js";
import { fill, h } from "../page/dom.js";
import { withUploads } from "../query/uploads.js";

const DIRECTIONS = [[1, 0], [1, -1], [0, -1], [-1, -1], [-1, 0], [-1, 1], [0, 1], [1, 1]];
const STROKES = { red: "#e0564a", green: "#3aa76d", blue: "#4c86e8", grey: "currentColor" };

export function plots(title, id, region) {
  const body = h("div.plots");
  withUploads([id], () => get(`pictures/${id}/details`, { region })).then(
    (details) => fill(body, edgeMap(details), histogram(details)),
    (error) => fill(body, h("p.bad", {}, error.message)),
  );
  return h("section", {}, h("h3", {}, title), body);
}

function edgeMap({ edges, rays }) {
  const lines = DIRECTIONS.flatMap(([x, y], i) => [
    h("line", { x1: 50, y1: 50, x2: 50 + 50 * x, y2: 50 + 50 * y, stroke: "#e08a12", "stroke-width": 0.8 }),
    h("text", { x: 50 + 58 * x, y: 53 + 58 * y, "text-anchor": "middle", "font-size": 10, fill: "currentColor" }, String(rays[i])),
  ]);
  const image = h("image", { href: edges, width: 100, height: 100 });
  return h("svg", { viewBox: "-16 -16 132 132", role: "img", "aria-label": "Edges on eight rays" }, image, lines);
}

function histogram({ histograms }) {
  // Square roots, or a plain background would flatten all else.
  const top = Math.sqrt(Math.max(...Object.values(histograms).flat()));
  const curves = Object.entries(histograms).map(([name, shares]) => {
    const points = shares.map((share, i) => `${2 + (96 * i) / (shares.length - 1)},${88 - (76 * Math.sqrt(share)) / top}`);
    return h("polyline", { points: points.join(" "), fill: "none", stroke: STROKES[name], "vector-effect": "non-scaling-stroke" });
  });
  return h("svg", { viewBox: "0 0 100 100", role: "img", "aria-label": "Histograms of grey and colour, dark to light" }, curves);
}
