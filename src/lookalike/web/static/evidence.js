// Why a hit matched: one bar for each family, grey where the family did not count.

import { h } from "./dom.js";

export function evidenceBars(evidence, full = false) {
  const bar = ([family, { percentile, weight }]) => {
    const words = `${family}: percentile ${Math.floor(percentile)}, counted ${Math.round(weight * 100)}%`;
    const track = h("div.track", {}, h("i", { style: { width: `${percentile}%` } }));
    return h(`div.${weight ? "" : "idle"}`, { title: words }, track, full ? words : family);
  };
  return h(`div.bars.${full ? "full" : ""}`, {}, Object.entries(evidence).map(bar));
}
