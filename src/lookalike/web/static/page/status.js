// What the server is doing. It is asked every second or two.

import { get } from "./api.js";

const PAUSE_MS = { busy: 700, idle: 2000 };
const LEAST_REST_MS = 2000;
const RELOADING_SHARE = 0.1;

/** The latest answer of /api/status, and `trouble`: why there is none now. */
export const status = { trouble: null };

/** Its events: "status" after each poll, "changed" when the index has, "returned" after trouble. */
export const server = new EventTarget();

/** Resolves after the first answer. */
export function watchStatus() {
  poll();
  return new Promise((resolve) => server.addEventListener("changed", resolve, { once: true }));
}

export async function checkStatus() {
  const before = { ...status };
  try {
    Object.assign(status, await get("status"), { trouble: null });
  } catch (error) {
    status.trouble = error.status ? error.message : "The server does not answer. The page will go on when it is back.";
  }
  const tell = (name) => server.dispatchEvent(new Event(name));
  tell("status");
  if (before.trouble && !status.trouble) tell("returned");
  if (stamp(before) !== stamp(status)) tell("changed");
}

/** While files are being indexed, work that began at `began` is not repeated until this gives false. */
export function restAfter(began) {
  const until = performance.now() + Math.max(LEAST_REST_MS, (performance.now() - began) / RELOADING_SHARE);
  return () => Boolean(status.indexing) && performance.now() < until;
}

const stamp = ({ revision, offline, indexing, error, download }) => [revision, offline, Boolean(indexing), error, download?.done].join();

async function poll() {
  if (!document.hidden || !status.folders) await checkStatus();
  setTimeout(poll, status.indexing || status.comparing || status.trouble ? PAUSE_MS.busy : PAUSE_MS.idle);
}
