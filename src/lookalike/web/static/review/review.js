// The Duplicates view: groups of copies, series of shots, old marks, and what was set aside.

import { go } from "../page/address.js";
import { switcher } from "../page/controls.js";
import { h } from "../page/dom.js";
import { Groups } from "./groups.js";
import { heldFiles, marks } from "./records.js";

const KINDS = [[null, "Copies"], ["shots", "Series"], ["marks", "Marked"], ["held", "Set aside"]];

export const review = {
  uses: ["kind"],
  open(state, signal) {
    const kind = state.get("kind");
    const tools = h("div.row");
    const part = kind === "marks" ? marks(signal) : kind === "held" ? heldFiles(signal) : new Groups(kind === "shots", tools, signal);
    const bar = h("div.row.split.toolbar", {}, switcher("Show", KINDS, kind, (chosen) => go({ kind: chosen, group: null })), tools);
    return {
      element: h("div.review", {}, bar, part.element),
      load: () => part.load(),
      update: () => part.update?.(),
      place: () => ({}),
    };
  },
};
