// The bar of actions that appears while pictures are selected.

import { current } from "../page/address.js";
import { button, iconButton } from "../page/controls.js";
import { byId, fill, h } from "../page/dom.js";
import { attempt } from "../page/notices.js";
import { hasSubject, mark, searchAfresh } from "../query/parts.js";
import { copyPaths, downloadAll } from "./actions.js";
import { selection } from "./selection.js";

const MOST_EXAMPLES = 100;

export function watchSelection() {
  selection.addEventListener("change", showBar);
  addEventListener("navigated", showBar);
  addEventListener("keydown", ({ key, defaultPrevented }) => {
    if (key === "Escape" && !defaultPrevented && !document.querySelector("dialog")) selection.clear();
  });
}

function showBar() {
  const action = (label, symbol, act) => button(label, () => attempt(() => act(selection.pictures)), { look: "quiet", symbol });
  byId("selected").hidden = !selection.size;
  document.body.classList.toggle("selecting", selection.size > 0);
  fill(
    byId("selected"),
    iconButton("close", "Clear the selection", () => selection.clear()),
    h("b", { "aria-live": "polite" }, `${selection.size.toLocaleString()} selected`),
    h(
      "span.actions",
      {},
      action("Search", "search", asExamples((like) => searchAfresh({ like }))),
      hasSubject(current()) && action("Less like", "minus", asExamples((ids) => mark("unlike", ids))),
      action("Copy paths", "copy", copyPaths),
      action("ZIP", "download", (pictures) => downloadAll(pictures, "zip")),
      action("CSV", "table", (pictures) => downloadAll(pictures, "csv")),
    ),
  );
}

const asExamples = (use) => (pictures) => {
  if (pictures.length > MOST_EXAMPLES) throw new Error(`A search takes at most ${MOST_EXAMPLES} examples.`);
  selection.clear();
  use(pictures.map(({ id }) => id));
};
