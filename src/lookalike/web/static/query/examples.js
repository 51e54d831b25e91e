// Taking example pictures from the file picker, a drop or a paste.

import { current } from "../page/address.js";
import { byId } from "../page/dom.js";
import { attempt } from "../page/notices.js";
import { searchAfresh } from "./parts.js";
import { upload } from "./uploads.js";

const MOST_AT_ONCE = 8;

/** The type under which a card that is dragged carries its picture's id. */
export const OWN_PICTURE = "application/x-lookalike-id";

export const pickExamples = () => byId("file").click();

export function watchExamples() {
  byId("file").onchange = ({ target }) => {
    searchByFiles([...target.files]);
    target.value = "";
  };
  addEventListener("paste", ({ clipboardData }) => searchByFiles([...clipboardData.files]));
  addEventListener("dragover", (event) => {
    if (!takes(event)) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", !event.dataTransfer.types.includes(OWN_PICTURE));
  });
  addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    if (!takes(event)) return;
    event.preventDefault();
    const id = event.dataTransfer.getData(OWN_PICTURE);
    if (id) searchAfresh({ like: [id] });
    else searchByFiles([...event.dataTransfer.files]);
  });
}

/** Files may land anywhere; a card only on the header, so that a slip of the hand does nothing. */
function takes({ dataTransfer: { types }, target }) {
  return types.includes(OWN_PICTURE) ? byId("top").contains(target) : types.includes("Files");
}

/** The query changes only once every file has been accepted. */
function searchByFiles(files) {
  if (!files.length || current().get("dialog") === "clean") return;
  const send = (file) => upload(file).catch((error) => Promise.reject(new Error(`${file.name} was not used. ${error.message}`)));
  attempt(async () => {
    if (files.length > MOST_AT_ONCE) throw new Error(`Choose at most ${MOST_AT_ONCE} examples at once.`);
    document.body.classList.add("busy");
    const ids = await Promise.all(files.map(send)).finally(() => document.body.classList.remove("busy"));
    searchAfresh({ like: [...new Set(ids)] });
  });
}
