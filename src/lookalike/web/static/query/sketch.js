// Drawing an example. Its strokes are kept with it, so that it can be refined later.

import { go } from "../page/address.js";
import { button, iconButton } from "../page/controls.js";
import { sheet } from "../page/dialog.js";
import { fill, h } from "../page/dom.js";
import { attempt } from "../page/notices.js";
import { searchAfresh } from "./parts.js";
import { strokesOf, upload } from "./uploads.js";

const SIDE = 768;
const INKS = { Black: "#16181d", Red: "#d93025", Yellow: "#f6c026", Green: "#2e9e4f", Blue: "#2a6fdb", Brown: "#8a5a2b", Eraser: "#ffffff" };
const WIDTHS = { pen: 8, brush: 56 };

export function sketchDialog(state) {
  const refined = state.get("of");
  const canvas = h("canvas", { width: SIDE, height: SIDE, role: "img", "aria-label": "Your sketch" });
  const tools = h("div.row");
  const pen = { ink: "Black", isBroad: false };
  let versions = [[]]; // The strokes after each change, so that clearing can be undone too.
  const strokes = () => versions.at(-1);
  const change = (next) => (versions.push(next), show());
  const undo = () => versions.length > 1 && (versions.pop(), show());
  const submit = button("Search", () => attempt(() => search(canvas, strokes(), refined, state)), { look: "primary" });

  function show() {
    paint(canvas, strokes());
    submit.disabled = !strokes().length;
    const set = (changes) => () => (Object.assign(pen, changes), show());
    const ink = ([name, background]) => {
      const named = { type: "button", "aria-label": name, title: name, "data-key": name };
      return h("button.swatch", { ...named, "aria-pressed": String(name === pen.ink), style: { background }, onclick: set({ ink: name }) });
    };
    const broad = button("Broad", set({ isBroad: !pen.isBroad }), { "aria-pressed": String(pen.isBroad) });
    fill(tools, Object.entries(INKS).map(ink), broad);
  }

  canvas.onpointerdown = (down) => {
    const width = pen.isBroad || pen.ink === "Eraser" ? WIDTHS.brush : WIDTHS.pen;
    const stroke = { colour: INKS[pen.ink], width, points: [pointOf(down, canvas)] };
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove = (event) => (stroke.points.push(pointOf(event, canvas)), paint(canvas, strokes()));
    change([...strokes(), stroke]);
  };
  canvas.onlostpointercapture = () => (canvas.onpointermove = null);
  if (refined) {
    strokesOf(refined).then((kept = []) => {
      versions = [[], ...kept.map((_, i) => kept.slice(0, i + 1))];
      show();
    });
  }
  show();
  const buttons = [iconButton("undo", "Undo", undo), button("Clear", () => change([]), { look: "quiet.apart" }), submit];
  const dialog = sheet("sketch", refined ? "Refine the sketch" : "Sketch", [canvas, tools], buttons);
  dialog.addEventListener("keydown", (event) => (event.ctrlKey || event.metaKey) && event.key === "z" && undo());
  return dialog;
}

function pointOf({ clientX, clientY }, canvas) {
  const { left, top, width } = canvas.getBoundingClientRect();
  return [clientX - left, clientY - top].map((offset) => Math.round((offset * SIDE) / width));
}

function paint(canvas, strokes) {
  const context = canvas.getContext("2d");
  Object.assign(context, { fillStyle: INKS.Eraser, lineCap: "round", lineJoin: "round" });
  context.fillRect(0, 0, SIDE, SIDE);
  for (const { colour, width, points } of strokes) {
    Object.assign(context, { strokeStyle: colour, lineWidth: width });
    context.stroke(new Path2D(`M${points[0]}L${points.join("L")}`));
  }
}

async function search(canvas, strokes, refined, state) {
  const id = await upload(await new Promise((resolve) => canvas.toBlob(resolve)), strokes);
  if (refined) go({ like: state.getAll("like").map((each) => (each === refined ? id : each)) });
  else searchAfresh({ like: [id] });
}
