// What a view says when it has no pictures: never more than is known.

import { go, openOverlay } from "../page/address.js";
import { button, message } from "../page/controls.js";
import { status } from "../page/status.js";
import { bytes, counted } from "../page/wording.js";
import { FILTERS, cleared } from "../query/parts.js";

/** Null if the collection has pictures. */
export function nothingIndexed() {
  if (status.pictures) return null;
  const details = button("Show the status", () => openOverlay({ dialog: "status" }));
  if (status.error) return message("Indexing failed", status.error, details);
  if (status.download) return message("Downloading the model", `${bytes(status.download.done)} of ${status.download.size}. This happens once.`);
  if (status.indexing) return message("Nothing is indexed yet", "The first pictures will appear here by themselves.", details);
  if (status.skipped) return message("No picture could be read", `${counted(status.skipped, "file")} had to be skipped.`, details);
  if (!status.watching) return message("Nothing is indexed", "The server was told not to index. Run “lookalike index” on the folder.");
  return message("No pictures here", `Put some into ${status.folders.join(" or ")}, and they will appear by themselves.`);
}

export function nothingFound(state) {
  const filtered = FILTERS.some((name) => state.has(name));
  const detail = filtered ? "No picture passes the filters." : "There is no other picture to show.";
  return nothingIndexed() ?? message("Nothing found", detail, filtered && button("Remove the filters", () => go(cleared(FILTERS))));
}
