// One picture in a grid. The grid handles its clicks and keys.

import { previewUrl } from "../page/api.js";
import { iconButton } from "../page/controls.js";
import { boxStyle, h } from "../page/dom.js";
import { clock, nameOf } from "../page/wording.js";
import { isWeak } from "./lists.js";

export function card(picture, note) {
  const name = nameOf(picture.path);
  const tool = (symbol, label, action, more) => iconButton(symbol, `${label} ${name}`, null, { "data-action": action, title: label, "data-key": null, ...more });
  const isPart = picture.region && picture.relation === "similar";
  return h(
    `div.card.${isWeak(picture) ? "weak" : ""}`,
    { "data-id": picture.id },
    h(
      "a.open",
      { href: `#open=${picture.id}`, "aria-label": name, "data-action": "open", draggable: "true" },
      h("img", { src: previewUrl(picture), alt: "", draggable: "false" }),
      isPart && h("span.box", { style: boxStyle(picture.region, picture) }),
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
