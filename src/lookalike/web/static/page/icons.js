// Line icons on a grid of 24 by 24.

import { h } from "./dom.js";

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const square = (x, y, side) => `M${x + 2} ${y}h${side - 4}q2 0 2 2v${side - 4}q0 2-2 2h${4 - side}q-2 0-2-2v${4 - side}q0-2 2-2`;

const PATHS = {
  box: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  camera: `M3 8h4l2-3h6l2 3h4v11H3z${circle(12, 13, 3)}`,
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  compare: "M4 5h6v14H4zM14 5h6v14h-6z",
  copy: `${square(9, 9, 11)}M5 15q-1 0-1-2V6q0-2 2-2h7q2 0 2 1`,
  date: `${square(4, 5, 16)}M4 10h16M8.5 3v4M15.5 3v4`,
  download: "M12 4v11M7 10.5l5 5 5-5M5 20h14",
  folder: "M3 5.5h6l2 2.5h10v11H3z",
  info: `${circle(12, 12, 9)}M12 11v5.5M12 7.7v.1`,
  inside: `${square(3, 3, 18)}M11.5 11.5h5.5v5.5h-5.5z`,
  left: "M14.5 5l-7 7 7 7",
  map: `${square(4, 4, 7)}${square(13, 4, 7)}${square(4, 13, 7)}${square(13, 13, 7)}`,
  minus: "M5 12h14",
  picture: `${square(3, 3, 18)}M3 16l5-5 7 8M13 16l3-3 5 5${circle(15.5, 8, 1.2)}`,
  place: `M12 21q-7-7-7-11a7 7 0 0 1 14 0q0 4-7 11${circle(12, 10, 2.3)}`,
  play: "M8 5l11 7-11 7z",
  plus: "M5 12h14M12 5v14",
  refine: `M4 7h8M17 7h3M4 17h3M12 17h8${circle(14.5, 7, 2.5)}${circle(9.5, 17, 2.5)}`,
  right: "M9.5 5l7 7-7 7",
  search: `${circle(10.5, 10.5, 6.5)}M15.5 15.5L20 20`,
  sketch: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  table: `${square(4, 4, 16)}M4 10h16M4 15h16M10 4v16`,
  undo: "M8 5L4 9l4 4M4 9h10.5a5 5 0 0 1 0 10H9",
  written: "M5 7V5h14v2M12 5v14M9 19h6",
};

export const icon = (name) => h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d: PATHS[name] }));
