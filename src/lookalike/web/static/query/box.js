// The example, enlarged, to draw a box on.

import { go } from "../page/address.js";
import { viewUrl } from "../page/api.js";
import { button, failure, loading } from "../page/controls.js";
import { sheet } from "../page/dialog.js";
import { boxStyle, clamp, fill, h } from "../page/dom.js";
import { regionOf, searchAfresh } from "./parts.js";
import { factsOf } from "./uploads.js";

const VIEW_SIDE = 2048;
const LEAST_DRAG_PX = 6;
const KEY_STEP = 0.025;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function boxDialog(state) {
  const id = state.get("of") ?? state.get("like");
  let region = id === state.get("like") ? regionOf(state) : undefined;
  const search = (box) => {
    const likes = state.getAll("like");
    // The box belongs to the first example, so this one moves to the front.
    if (likes.includes(id)) go({ like: [...new Set([id, ...likes])], region: box?.join(), cell: null });
    else searchAfresh({ like: [id], region: box?.join() });
  };
  const confirm = button("Search for this part", () => search(region), { look: "primary", disabled: !region });
  const holder = h("div.easel", {}, loading("Opening"));
  const choose = (box) => ([region, confirm.disabled] = [box, false]);
  factsOf(id).then(
    (size) => fill(holder, surface(id, size, region, choose)),
    (error) => fill(holder, failure(error)),
  );
  const hint = h("p.faint", {}, "Drag a box. Arrow keys move it, and with Shift resize it.");
  return sheet("wide", "Choose a part", holder, [hint, button("Whole picture", () => search(null)), confirm]);
}

function surface(id, size, region, choose) {
  const box = h("div.box.cut", { hidden: !region, style: region && boxStyle(region, size) });
  const image = h("img", { src: viewUrl({ id }, VIEW_SIDE), alt: "", draggable: "false" });
  const frame = h("div.surface", { tabindex: 0, role: "application", "aria-label": "The example" }, image, box);
  frame.style.setProperty("--aspect", size.width / size.height);
  const set = ([x, y, width, height]) => {
    [width, height] = [clamp(width, 1, size.width), clamp(height, 1, size.height)];
    region = [clamp(x, 0, size.width - width), clamp(y, 0, size.height - height), width, height].map(Math.round);
    box.hidden = false;
    Object.assign(box.style, boxStyle(region, size));
    choose(region);
  };
  const pixelAt = ({ clientX, clientY }) => {
    const { left, top, width, height } = frame.getBoundingClientRect();
    return [clamp((clientX - left) / width, 0, 1) * size.width, clamp((clientY - top) / height, 0, 1) * size.height];
  };
  frame.onpointerdown = (down) => {
    frame.setPointerCapture(down.pointerId);
    frame.onpointermove = (event) => {
      if (Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < LEAST_DRAG_PX) return;
      const [[x0, y0], [x1, y1]] = [pixelAt(down), pixelAt(event)];
      set([Math.min(x0, x1), Math.min(y0, y1), Math.abs(x1 - x0), Math.abs(y1 - y0)]);
    };
  };
  frame.onlostpointercapture = () => (frame.onpointermove = null);
  frame.onkeydown = (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const [dx, dy] = ARROWS[event.key].map((sign) => sign * Math.ceil(KEY_STEP * Math.max(size.width, size.height)));
    const [x, y, width, height] = region ?? [size.width / 4, size.height / 4, size.width / 2, size.height / 2];
    set(event.shiftKey ? [x, y, width + dx, height + dy] : [x + dx, y + dy, width, height]);
  };
  return frame;
}
