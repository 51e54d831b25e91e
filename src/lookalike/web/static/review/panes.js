// Members of a group at full size: side by side, or laid over one another. All zoom together.

import { fill, h } from "../page/dom.js";
import { nameOf } from "../page/wording.js";
import { sizeOf, still } from "../viewer/media.js";

const FLICKER_MS = 550;

/**
 * `members` start with the one that is kept. `best` gives the frame in which all are lined up, and
 * `caption(member)` what stands under each. The mode is "side", "flicker" or "difference".
 */
export function panes(members, best, mode, caption, zoom, signal) {
  const layer = (member) => {
    const onFailure = () => queueMicrotask(() => element.append(h("p.note", {}, "Only its thumbnail can be shown")));
    const element = still(member, zoom, signal, { isDrawn: mode !== "side", onFailure });
    return aligned(element, member, best);
  };
  const pane = (label, ...layers) => {
    const content = h("div.content", { role: "img", "aria-label": label }, layers);
    const element = h(`div.pane.${mode}`, {}, content);
    zoom.add(element, content, sizeOf(best));
    return element;
  };
  zoom.clear();
  if (mode === "side") return h("div.members", {}, members.map((x) => h("div.member", {}, pane(nameOf(x.path), layer(x)), caption(x))));
  const [layers, captions, label] = [members.map(layer), members.map(caption), h("p.note")];
  const stage = pane(`The ${mode} of two pictures`, ...layers);
  stage.append(label);
  if (mode === "difference") fill(label, "Black where they agree");
  else flicker(layers, members, label, signal);
  return h("div.members.overlaid", {}, stage, captions);
}

/** `transform` takes a member's pixels to the best's. Without one, the member is merely fitted. */
function aligned(element, { transform, width, height }, best) {
  if (!transform) return element;
  const [[a, c, e], [b, d, f]] = transform;
  const scale = Math.sqrt(Math.abs(a * d - b * c));
  Object.assign(element.style, {
    left: `${(100 * e) / best.width}%`,
    top: `${(100 * f) / best.height}%`,
    width: `${(100 * scale * width) / best.width}%`,
    height: `${(100 * scale * height) / best.height}%`,
    transform: `matrix(${[a, b, c, d].map((x) => x / scale)}, 0, 0)`,
  });
  return element;
}

function flicker(layers, members, label, signal) {
  let shown = 0;
  const turn = () => {
    layers.forEach((layer, i) => (layer.style.visibility = i === shown ? "visible" : "hidden"));
    fill(label, `${shown ? "Right" : "Left"}: ${nameOf(members[shown].path)}`);
    shown = 1 - shown;
  };
  const timer = setInterval(turn, FLICKER_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  turn();
}
