// The detail view: the example beside a hit, and what can be done with the file.

import { call, detailsOf, pictureUrl } from "./api.js";
import { bytes, failure, h, loading, nameOf, showDialog, toast } from "./dom.js";
import { evidenceBars } from "./evidence.js";
import { plots } from "./plots.js";
import { framed } from "./region.js";
import { current, mainExample, searchFrom } from "./state.js";

export function showDetail(picture) {
  const example = picture.evidence && mainExample();
  const region = current().get("region")?.split(",").map(Number);
  const title = picture.relation === "copy" ? `Copy: ${picture.edit}` : picture.relation === "identical" ? "Identical" : "This picture";
  const facts = `${picture.path} · ${picture.width} × ${picture.height} · ${picture.format.toUpperCase()} · ${bytes(picture.size)}`;
  const stacked = (copy) => h("li", {}, copy.path);
  showDialog(
    "detail",
    nameOf(picture.path),
    h("div.pair", {}, example && side("Your example", example, region), side(title, picture.id, picture.region)),
    picture.evidence && evidenceBars(picture.evidence, true),
    h("p.faint", {}, facts),
    picture.copies?.length > 0 && h("div.faint", {}, "Stacked with it:", h("ul", {}, picture.copies.map(stacked))),
    actions(picture),
  );
}

function side(title, example, region) {
  const body = h("div", {}, loading("Opening…"));
  detailsOf(example).then(
    (details) => body.replaceChildren(h("div.stage", {}, framed(details, region, title)), plots(details)),
    (error) => body.replaceChildren(failure(error)),
  );
  return h("figure", {}, h("figcaption.name", { title }, title), body);
}

function actions(picture) {
  const action = (label, work, done) => {
    const onclick = () => work().then(() => toast(done), (error) => toast(error.message));
    return h("button", { onclick }, label);
  };
  const copyPicture = () => navigator.clipboard.write([new ClipboardItem({ "image/png": asPng(picture.id) })]);
  return h(
    "div.row",
    {},
    h("button.primary", { onclick: () => searchFrom(picture.id) }, "Search from this"),
    action("Copy path", () => navigator.clipboard.writeText(picture.path), "Path copied"),
    action("Copy picture", copyPicture, "Picture copied"),
    !picture.offline && action("Show in folder", () => call(pictureUrl(picture.id, "reveal"), { body: {} }), "Opened its folder"),
    !picture.offline && h("a.button", { href: pictureUrl(picture.id, "file"), download: "" }, "Download"),
  );
}

// The original, with its size and transparency, if the browser can read its format.
async function asPng(id) {
  const bitmap = await fetch(pictureUrl(id, "file"))
    .then(async (response) => createImageBitmap(await response.blob()))
    .catch(async () => {
      const image = h("img", { src: (await detailsOf(id)).view });
      await image.decode();
      return image;
    });
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  canvas.getContext("2d").drawImage(bitmap, 0, 0);
  return canvas.convertToBlob();
}
