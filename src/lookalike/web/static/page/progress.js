// The status in full: each folder, what is under way, and the files that were skipped.

import { get } from "./api.js";
import { failure } from "./controls.js";
import { sheet } from "./dialog.js";
import { fill, h } from "./dom.js";
import { server, status } from "./status.js";
import { bytes, capital, counted, folderOf, nameOf } from "./wording.js";

const MOST_LISTED = 500;
const STEPS = { model: "Loading the model", pictures: "Indexing pictures", writing: "Reading writing", films: "Sampling films" };

export const stepName = (step) => (step === "model" && status.download ? "Downloading the model" : (STEPS[step] ?? "Looking for pictures"));

export function statusDialog(state, signal) {
  const [work, folders] = [h("div.stack"), h("div.stack")];
  const showFolders = () =>
    get("folders", {}, signal).then(
      (answer) => fill(folders, answer.folders.map(folder)),
      (error) => fill(folders, failure(error)),
    );
  const showWork = () => fill(work, steps());
  server.addEventListener("status", showWork, { signal });
  for (const event of ["changed", "returned"]) server.addEventListener(event, showFolders, { signal });
  showWork();
  showFolders();
  return sheet("status", "Status", [work, folders]);
}

function steps() {
  const trouble = status.trouble ?? status.error;
  if (trouble) return h("p.bad", {}, capital(trouble));
  const waiting = Object.entries(status.left).filter(([step, count]) => count && step !== status.step);
  return [
    status.indexing && underWay(status.step, ...status.indexing),
    waiting.map(([step, count]) => h("p.split", {}, stepName(step), h("span.faint", {}, `${count.toLocaleString()} to do`))),
    !status.indexing && h("p", {}, status.watching ? "New and changed files are picked up by themselves." : "The folder is not being watched."),
  ];
}

function underWay(step, done, total) {
  const { download } = status;
  const amount = download ? `${bytes(download.done)} of ${download.size}` : total > 0 && `${done.toLocaleString()} of ${total.toLocaleString()}`;
  const line = h("p.split", {}, stepName(step), h("span.faint", {}, amount));
  return h("div", {}, line, h("progress", { "aria-label": stepName(step), max: total || null, value: total ? done : null }));
}

function folder({ folder: path, profile, pictures, offline, skipped, unread }) {
  const facts = [counted(pictures, "picture"), `profile ${profile}`, offline && "offline"].filter(Boolean);
  const row = ([file, reason]) => h("li", {}, h("b", {}, `${folderOf(file, status.folders)}/${nameOf(file)}`), h("span.faint", {}, capital(reason)));
  const advice = ({ format, count, install }) => install && h("p", {}, `To read ${counted(count, `${format} file`)}: `, h("code", {}, install));
  return h(
    "section.stack",
    {},
    h("div", {}, h("h3", {}, path), h("p.faint", {}, facts.join(" · "))),
    unread.map(advice),
    skipped.length > 0 && [h("h3", {}, `${counted(skipped.length, "file")} skipped`), h("ul.files", {}, skipped.slice(0, MOST_LISTED).map(row))],
    skipped.length > MOST_LISTED && h("p.faint", {}, "The command ", h("code", {}, "lookalike status"), " lists them all."),
  );
}
