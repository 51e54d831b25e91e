// Beside the viewer's picture: why it matched, its facts, its copies, and what can be done with it.

import { isWeak } from "../grid/lists.js";
import { current, link, openOverlay } from "../page/address.js";
import { post, previewUrl } from "../page/api.js";
import { button } from "../page/controls.js";
import { fill, h } from "../page/dom.js";
import { attempt } from "../page/notices.js";
import { status } from "../page/status.js";
import { bytes, clock, dimensions, folderOf, moment, nameOf } from "../page/wording.js";
import { usesRays } from "../query/methods.js";
import { SUBJECT, cleared, hasSubject, mark, searchAfresh } from "../query/parts.js";
import { copyPaths, copyPicture, download, reveal } from "../selection/actions.js";
import { plots } from "./plots.js";

/** `hit` is what was opened, and `shown` is it or one of its copies, which `choose` changes. */
export function panel(hit, shown, choose) {
  const state = current();
  const methods = (state.get("view") === "compare" ? ["left", "right"] : ["method", "by"]).flatMap((name) => state.getAll(name));
  const hasRays = state.has("like") && methods.some(usesRays);
  return [
    reason(hit),
    searches(shown, state),
    facts(shown),
    hit.copies?.length > 0 && copies(hit, shown, choose),
    actions(shown),
    hasRays && [plots("Rays and histograms: the example", state.get("like"), state.get("region")), plots("This picture", shown.id)],
  ];
}

function reason(hit) {
  const text = hit.reason ?? (hit.edit && `A copy: ${hit.edit}`);
  const strength = hit.confidence != null && h(`h3.${isWeak(hit) ? "faint" : "good"}`, {}, isWeak(hit) ? "A weak match" : "A good match");
  return text && h("section.reason", {}, strength, h("p", {}, text));
}

function searches({ id }, state) {
  return h(
    "section.row",
    {},
    button("Find similar", () => searchAfresh({ like: [id] }), { look: "primary", symbol: "search" }),
    button("A part", () => openOverlay({ dialog: "box", of: id }), { symbol: "box", title: "Search for a part of it" }),
    hasSubject(state) && button("More like", () => mark("like", [id]), { symbol: "plus" }),
    hasSubject(state) && button("Less like", () => mark("unlike", [id]), { symbol: "minus" }),
  );
}

function facts(picture) {
  const browse = (text, filter) => text && h("a", { href: link({ ...cleared([...SUBJECT, "view"]), ...filter }) }, text);
  const folder = picture.path.slice(0, -nameOf(picture.path).length - 1);
  const rows = {
    Folder: browse(folderOf(picture.path, status.folders), { under: folder }),
    [picture.taken ? "Taken" : "Date"]: picture.date && moment(picture.date),
    Place: browse(picture.place, { place: picture.place }),
    Camera: browse(picture.camera, { camera: picture.camera }),
    Size: `${dimensions(picture)} · ${picture.format.toUpperCase()} · ${bytes(picture.size)}`,
    Length: picture.duration && clock(picture.duration),
    Match: picture.page ? `On page ${picture.page}` : picture.time != null && `At ${clock(picture.time)}`,
  };
  return h("dl", {}, Object.entries(rows).map(([name, value]) => value && [h("dt", {}, name), h("dd", {}, value)]));
}

const orders = new WeakMap();

/** They are listed at once, and sorted when the server has weighed them. */
function copies(hit, shown, choose) {
  const pictures = new Map([hit, ...hit.copies].map((picture) => [picture.id, picture]));
  const row = (picture) =>
    h(
      "button.file",
      { type: "button", "aria-pressed": String(picture.id === shown.id), "data-key": picture.id, onclick: () => choose(picture) },
      h("img", { src: previewUrl(picture), alt: "", loading: "lazy" }),
      h("span", {}, h("b.clipped", {}, nameOf(picture.path)), h("span.clipped.faint", {}, `${dimensions(picture)} · ${folderOf(picture.path, status.folders)}`)),
    );
  const section = h("section");
  const list = (ids, note) => fill(section, h("h3", {}, `${ids.length} copies${note}`), ids.map((id) => row(pictures.get(id))));
  list([...pictures.keys()], "");
  if (!orders.has(hit)) orders.set(hit, post("duplicates/order", { ids: [...pictures.keys()] }));
  orders.get(hit).then(({ ids }) => list(ids, hit.offline ? "" : ", the best first"), () => orders.delete(hit));
  return section;
}

function actions(picture) {
  const action = (label, symbol, act) => button(label, () => attempt(act), { look: "quiet", symbol });
  return h(
    "section.actions",
    {},
    action("Copy path", "copy", () => copyPaths([picture])),
    !picture.offline && [
      action("Copy picture", "picture", () => copyPicture(picture)),
      action("Download", "download", () => download(picture)),
      status.can_reveal && action("Show in folder", "folder", () => reveal(picture)),
    ],
  );
}
