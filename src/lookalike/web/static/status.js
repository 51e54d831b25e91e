// The line under the header, and the indexing bar.

import { call } from "./api.js";
import { byId, counted, nameOf } from "./dom.js";

export const status = {};

export async function pollStatus() {
  const before = status.revision;
  try {
    Object.assign(status, await call("api/status"));
    show(status.error && `Indexing stopped: ${status.error}`);
    dispatchEvent(new CustomEvent("status", { detail: { changed: before !== undefined && before !== status.revision } }));
  } catch (error) {
    show(error.message);
  }
  setTimeout(pollStatus, status.indexing || status.comparing ? 1000 : 2500);
}

function show(problem) {
  const [done, total] = status.indexing ?? [0, 0];
  Object.assign(byId("progress"), { hidden: !total, max: total || 1, value: done });
  const parts = problem ? [problem] : [
    status.folders.map(nameOf).join(", "),
    counted(status.pictures, "picture"),
    total && `indexing ${done.toLocaleString()} of ${total.toLocaleString()}`,
    status.skipped && `${status.skipped} skipped`,
    status.offline && "offline",
  ];
  const line = byId("status");
  const text = parts.filter(Boolean).join(" · ");
  if (line.textContent !== text) line.textContent = text;
  line.classList.toggle("error", Boolean(problem));
}
