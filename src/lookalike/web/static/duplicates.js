// The Duplicates view.

import { call } from "./api.js";
import { card } from "./card.js";
import { bytes, counted, failure, h, loading, message, toast } from "./dom.js";
import { status } from "./status.js";

export function duplicatesView(signal) {
  const waiting = loading("Comparing pictures…");
  const progress = waiting.appendChild(h("p"));
  addEventListener("status", () => (progress.textContent = status.comparing?.join(" of ") ?? ""), { signal });
  const view = h("div", {}, waiting);
  call("api/duplicates", { signal }).then(
    ({ groups }) => view.replaceChildren(groups.length ? list(groups) : message("No duplicates", "Every picture here is one of a kind.")),
    (error) => view.replaceChildren(failure(error)),
  );
  return view;
}

function list(groups) {
  const spare = groups.reduce((sum, each) => sum + each.spare_bytes, 0);
  const summary = `${counted(groups.length, "group")}. Identical files take ${bytes(spare)} extra. Lookalike never deletes or moves a file.`;
  const toolbar = h("div.row.toolbar", {}, h("p.faint", {}, summary), h("a.button", { href: "api/duplicates.csv", download: "" }, "Export CSV"));
  return h("div", {}, toolbar, h("div.groups", {}, groups.map(group)));
}

function group({ members }) {
  const note = (member) => [`${member.width} × ${member.height}`, bytes(member.size), member.edit].filter(Boolean).join(" · ");
  const grid = h("div.grid", {}, members.map((member) => card(member, note(member))));
  const title = h("p.faint", {}, counted(members.length, "file"));
  const toggle = async ({ target }) => {
    try {
      await call("api/duplicates/distinct", { body: { ids: members.map(({ id }) => id), distinct: !grid.hidden } });
    } catch (error) {
      return toast(error.message);
    }
    grid.hidden = !grid.hidden;
    title.textContent = grid.hidden ? "Marked as not duplicates" : counted(members.length, "file");
    target.textContent = grid.hidden ? "Undo" : "Not duplicates";
  };
  return h("section.group", {}, h("div.row.toolbar", {}, title, h("button", { onclick: toggle }, "Not duplicates")), grid);
}
