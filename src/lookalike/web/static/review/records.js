// Earlier decisions, and the way to take each back: marks, and files that were set aside.

import { get, post, previewUrl } from "../page/api.js";
import { button, message } from "../page/controls.js";
import { fill, h } from "../page/dom.js";
import { attempt } from "../page/notices.js";
import { checkStatus, status } from "../page/status.js";
import { bytes, counted, folderOf, moment, nameOf } from "../page/wording.js";
import { fileList } from "./cleaning.js";

const MOST_SHOWN_OF_A_MARK = 6;

export function marks(signal) {
  const element = h("div.records");
  const ids = (files) => files.map(({ id }) => id);
  const row = ({ files, apart_from }) => {
    const undo = async () => {
      await post("duplicates/distinct", { ids: ids(files), apart_from: ids(apart_from), distinct: false });
      await load();
      return "Taken back";
    };
    const title = apart_from.length ? `${nameOf(files[0].path)} is apart from the rest` : `${counted(files.length, "file")} that are all different`;
    const head = h("div.row.split", {}, h("h2", {}, title), button("Take back", () => attempt(undo), { symbol: "undo" }));
    return h("section", {}, head, h("div.row", {}, [...files, ...apart_from].slice(0, MOST_SHOWN_OF_A_MARK).map(file)));
  };
  async function load() {
    const answer = await get("duplicates/marks", {}, signal);
    const shown = answer.marks.filter(({ files, apart_from }) => files.length && files.length + apart_from.length > 1); // Others may be deleted.
    fill(element, shown.length ? shown.reverse().map(row) : message("No marks", "Pictures that you mark as different are listed here."));
  }
  return { element, load };
}

function file(picture) {
  const words = h("span", {}, h("b.clipped", {}, nameOf(picture.path)), h("span.clipped.faint", {}, folderOf(picture.path, status.folders)));
  return h("div.file", {}, h("img", { src: previewUrl(picture), alt: "", loading: "lazy" }), words);
}

export function heldFiles(signal) {
  const [element, refused] = [h("div.records"), h("div")];
  const row = ([run, files]) => {
    const restore = async () => {
      const { files: back, left } = await post("clean/restore", { run });
      fill(refused, left.length > 0 && h("section", {}, h("h2.bad", {}, `${counted(left.length, "file")} could not be put back`), fileList(left)));
      await Promise.all([load(), checkStatus()]);
      return `Put back ${counted(back.length, "file")}`;
    };
    const size = bytes(files.reduce((sum, each) => sum + each.size, 0));
    const title = h("h2", {}, `${counted(files.length, "file")}, ${size} `, h("span.faint", {}, moment(files[0].moved)));
    const putBack = status.can_change && button("Put back", () => attempt(restore), { symbol: "undo" });
    return h("section", {}, h("div.row.split", {}, title, putBack), fileList(files));
  };
  async function load() {
    const runs = [...Map.groupBy((await get("clean/held", {}, signal)).files, ({ run }) => run)].reverse();
    const advice = h("p.faint", {}, "These wait in a hidden folder on their own drive. ", h("code", {}, "lookalike clean FOLDER --empty --apply"), " hands them to the trash.");
    fill(element, refused, runs.length ? [advice, runs.map(row)] : message("Nothing is set aside", "Files that a clean-up moves are listed here, to be put back."));
  }
  return { element, load };
}
