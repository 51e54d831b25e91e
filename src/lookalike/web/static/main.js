// Start the page, and draw the view that the address names.

import { byId } from "./dom.js";
import { duplicatesView } from "./duplicates.js";
import { watchInputs } from "./inputs.js";
import { mapView } from "./map.js";
import { showOptions, watchOptions } from "./options.js";
import { showMarks, showQuery } from "./query.js";
import { compareView, searchView } from "./results.js";
import { current, go, hasQuery, marks } from "./state.js";
import { pollStatus } from "./status.js";

const VIEWS = new Map([["compare", compareView], ["map", mapView], ["duplicates", duplicatesView]]);
const tabs = document.querySelectorAll("nav button");
let showing;

function render() {
  showing?.abort();
  showing = new AbortController();
  const name = current().get("view") ?? "";
  marks.clear();
  document.querySelector("dialog[open]")?.close();
  for (const tab of tabs) tab.ariaCurrent = tab.dataset.view === name ? "page" : null;
  byId("words").value = current().get("text") ?? "";
  byId("refresh").hidden = true;
  document.title = [current().get("text"), "Lookalike"].filter(Boolean).join(" · ");
  showOptions();
  showQuery();
  byId("view").replaceChildren((VIEWS.get(name) ?? searchView)(showing.signal));
}

// New pictures appear by themselves only where that moves nothing that someone is looking at.
function onStatus({ detail }) {
  if (!detail.changed) return;
  const isIdle = !hasQuery() && !current().has("view") && !scrollY && !document.querySelector("dialog, :focus-visible");
  if (isIdle || document.querySelector(".waiting")) render();
  else byId("refresh").hidden = false;
}

function start() {
  for (const tab of tabs) tab.onclick = () => go({ view: tab.dataset.view });
  byId("refresh").onclick = render;
  addEventListener("navigated", render);
  addEventListener("popstate", render);
  addEventListener("marked", showMarks);
  addEventListener("status", onStatus);
  watchInputs();
  watchOptions();
  render();
}

addEventListener("status", start, { once: true });
pollStatus();
