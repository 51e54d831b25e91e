// The tabs, and the status in brief.

import { link, openOverlay } from "./address.js";
import { byId, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { server, status } from "./status.js";
import { counted } from "./wording.js";
import { stepName } from "./progress.js";

const TABS = [
  [null, "Pictures", "picture"],
  ["duplicates", "Duplicates", "copy"],
  ["map", "Map", "map"],
  ["compare", "Compare", "compare"],
];

/** How much of the window's top the header covers. */
export const headerHeight = () => byId("top").offsetHeight;

export function showTabs(state) {
  const tab = ([view, label, symbol]) => {
    const properties = { href: link({ view }), "aria-current": view === state.get("view") && "page", "data-key": label };
    return h("a", properties, icon(symbol), label);
  };
  fill(byId("tabs"), TABS.map(tab));
}

export function watchHeader() {
  const measure = () => document.documentElement.style.setProperty("--header", `${headerHeight()}px`);
  new ResizeObserver(measure).observe(byId("top"));
  byId("status").onclick = () => openOverlay({ dialog: "status" });
  server.addEventListener("status", showStatus);
}

function showStatus() {
  const trouble = status.trouble ?? (status.error && `Indexing failed: ${status.error}`);
  byId("trouble").hidden = !trouble;
  if (byId("trouble").textContent !== (trouble ?? "")) byId("trouble").textContent = trouble;
  if (!status.folders) return;
  const [done, total] = status.indexing ?? [];
  Object.assign(byId("progress"), { hidden: !total, max: total || 1, value: done ?? 0 });
  const [text, light] = summary(trouble);
  byId("status").ariaLabel = `Status: ${text}`;
  byId("status").dataset.light = light;
  if (byId("status").textContent !== text) fill(byId("status"), h("span", {}, text));
}

function summary(trouble) {
  if (trouble) return [status.trouble ? "Not connected" : "Indexing failed", "bad"];
  if (status.indexing) return [stepName(status.step), "busy"];
  const notes = [status.offline && "offline", status.skipped && `${status.skipped.toLocaleString()} skipped`].filter(Boolean);
  return [[counted(status.pictures, "picture"), ...notes].join(", "), notes.length ? "note" : "good"];
}
