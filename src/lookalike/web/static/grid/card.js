// One picture in a grid. The grid handles its clicks and keys.

import { previewUrl } from "../page/api.js";
import { iconButton } from "../page/controls.js";
import { boxStyle, h, px } from "../page/dom.js";
import { clock, nameOf } from "../page/wording.js";
import { isVector } from "../viewer/media.js";
import { isWeak } from "./lists.js";

// A small icon would be a blur at a card's size, so it stands in the middle of its card.
const LARGEST_ICON = 96;
const ICON_ENLARGEMENT = 2;
const LEAST_SHOWN_PX = 64;

export function card(picture, note) {
  const name = nameOf(picture.path);
  const tool = (symbol, label, action, more) => iconButton(symbol, `${label} ${name}`, null, { "data-action": action, title: label, "data-key": null, ...more });
  const box = picture.region && picture.relation === "similar" && h("span.box", { style: boxStyle(picture.region, picture) });
  const longest = Math.max(picture.width, picture.height);
  const isIcon = longest <= LARGEST_ICON && !isVector(picture);
  const zoom = Math.max(ICON_ENLARGEMENT, LEAST_SHOWN_PX / longest);
  const limit = isIcon && px({ maxWidth: zoom * picture.width, maxHeight: zoom * picture.height });
  const ground = isIcon && { background: `url("${previewUrl(picture)}") 0 0 / 20000%` }; // Its corner's colour.
  return h(
    `div.card.${isWeak(picture) ? "weak" : ""}`,
    { "data-id": picture.id },
    h(
      "a.open",
      { href: `#open=${picture.id}`, "aria-label": name, "data-action": "open", draggable: "true", style: ground },
      h("span.picture", { style: limit }, h("img", { src: previewUrl(picture), alt: "", draggable: "false" }), box),
      h("span.caption", {}, h("b.clipped", {}, name), picture.reason && h("span.clipped", {}, picture.reason)),
    ),
    h("span.badges", {}, badges(picture, note).map((text) => h("span.badge", {}, text))),
    tool("check", "Select", "select", { role: "checkbox", look: "check" }),
    h("span.tools", {}, tool("plus", "More like", "like"), tool("minus", "Less like", "unlike"), tool("search", "Search from", "search")),
  );
}

function badges({ relation, copies, page, time, duration, offline }, note) {
  return [
    note,
    ["identical", "copy"].includes(relation) && relation,
    copies?.length > 0 && `+${copies.length}`,
    page && `page ${page}`,
    (time ?? duration) != null && `▶ ${time == null ? "" : "at "}${clock(time ?? duration)}`,
    offline && "offline",
  ].filter(Boolean);
}
