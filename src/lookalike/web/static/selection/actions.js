// What can be done with pictures. Each action gives a message of what it really did, or throws.

import { pictureUrl, post, request, url, viewUrl } from "../page/api.js";
import { h } from "../page/dom.js";
import { counted, dimensions, nameOf } from "../page/wording.js";
import { OWN_PICTURE } from "../query/examples.js";
import { selection } from "./selection.js";

const LEAST_VECTOR_SIDE = 1024;

export const save = (address) => h("a", { href: address, download: "" }).click();

export async function copyPaths(pictures) {
  await navigator.clipboard.writeText(pictures.map(({ path }) => path).join("\n"));
  return pictures.length === 1 ? "Copied the path" : `Copied ${counted(pictures.length, "path")}`;
}

export async function copyPicture(picture) {
  const side = Math.max(picture.width, picture.height, LEAST_VECTOR_SIDE);
  const png = request(viewUrl(picture, side, { encoding: "transparent-png" })).then((response) => response.blob());
  // The clipboard is asked at once, since a browser allows that only just after a click.
  await Promise.all([png, navigator.clipboard.write([new ClipboardItem({ "image/png": png })])]);
  return `Copied the picture, ${dimensions(await createImageBitmap(await png))}`;
}

/** The window that opens is its own message. */
export const reveal = ({ id }) => post(`pictures/${id}/reveal`);

export async function download(picture) {
  await request(pictureUrl(picture.id, "file"), { headers: { Range: "bytes=0-0" } }); // A link would fail unseen.
  save(pictureUrl(picture.id, "file"));
}

/** `kind` is "zip" or "csv". */
export async function downloadAll(pictures, kind) {
  const { id, known, on_disk } = await post("selections", { ids: pictures.map((picture) => picture.id) });
  const count = kind === "zip" ? on_disk : known;
  if (!count) throw new Error("These files are offline, or have changed since they were indexed.");
  save(url(`selections/${id}.${kind}`));
  const missing = pictures.length - count;
  return missing > 0 && `The download leaves out ${counted(missing, "file that is", "files that are")} offline or changed`;
}

/** A text field takes the paths; in Chromium, a file manager takes the file under the pointer. */
export function dragOut({ dataTransfer }, picture) {
  const pictures = selection.has(picture) ? selection.pictures : [picture];
  const file = new URL(pictureUrl(picture.id, "file"), location);
  dataTransfer.clearData();
  dataTransfer.setData(OWN_PICTURE, picture.id);
  dataTransfer.setData("text/plain", pictures.map(({ path }) => path).join("\n"));
  dataTransfer.setData("DownloadURL", `application/octet-stream:${nameOf(picture.path).replaceAll(":", "_")}:${file}`);
}
