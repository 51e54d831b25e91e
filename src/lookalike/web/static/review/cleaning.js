// Cleaning: show the plan, ask once, and say what really happened.

import { closeOverlay, go } from "../page/address.js";
import { post } from "../page/api.js";
import { button, failure, loading, switcher } from "../page/controls.js";
import { sheet } from "../page/dialog.js";
import { fill, h } from "../page/dom.js";
import { checkStatus, status } from "../page/status.js";
import { bytes, capital, counted, folderOf, nameOf } from "../page/wording.js";
import { keptIds } from "./kept.js";

const MOST_LISTED = 300;
const SCOPES = [[false, "Identical files"], [true, "Also worse copies"]];

const shortPath = (path) => `${folderOf(path, status.folders)}/${nameOf(path)}`;

/** For the files of a plan, of its outcome or of the holding folder. */
export function fileList(files) {
  const row = ({ path, kept, reason }) => h("li", {}, h("b", {}, shortPath(path)), h("span.faint", {}, capital(reason), kept && ` · kept: ${shortPath(kept)}`));
  const rest = files.length - MOST_LISTED;
  return h("ul.files", {}, files.slice(0, MOST_LISTED).map(row), rest > 0 && h("li.faint", {}, `and ${rest.toLocaleString()} more`));
}

/** With `of`, only those files, of which the first is kept. Else the whole collection. */
export function cleanDialog(state) {
  const chosen = state.getAll("of");
  const [scope, body, foot] = [h("div"), h("div.stack"), h("div.row")];
  let asked = 0;

  async function showPlan(copies) {
    const turn = ++asked;
    fill(scope, !chosen.length && switcher("What to set aside", SCOPES, copies, showPlan));
    fill(body, loading("Planning"));
    fill(foot, button("Cancel", closeOverlay));
    const answer = await post("clean/plan", chosen.length ? { chosen: [chosen] } : { copies, keep: keptIds() }).catch((error) => error);
    if (turn !== asked) return;
    if (answer instanceof Error) return fill(body, failure(answer));
    const { id, plan } = answer;
    const promise = "They move to a hidden folder on their own drive. Nothing is deleted, and you can put them back.";
    const refusal = h("p.bad", {}, "This server may not move files. Start it with --allow-changes.");
    const title = plan.files.length ? `${counted(plan.files.length, "file")} to set aside, ${bytes(plan.bytes)}` : "Nothing to set aside";
    fill(body, h("h3", {}, title), plan.files.length > 0 && [status.can_change ? h("p", {}, promise) : refusal, fileList(plan.files)], staying(plan));
    if (plan.files.length && status.can_change) foot.append(button(`Set aside ${counted(plan.files.length, "file")}`, () => apply(id), { look: "primary" }));
  }

  async function apply(id) {
    fill(scope);
    fill(foot);
    fill(body, loading("Moving"));
    try {
      const outcome = await post("clean/apply", { id });
      fill(body, h("h3", { role: "status" }, `Set aside ${counted(outcome.files.length, "file")}, ${bytes(outcome.bytes)}`), staying(outcome));
    } catch (error) {
      fill(body, failure(error));
    }
    fill(foot, button("See what is set aside", () => go({ view: "duplicates", kind: "held" })), button("Done", closeOverlay, { look: "primary" }));
    foot.lastChild.focus();
    checkStatus();
  }

  showPlan(false);
  return sheet("clean", "Clean up", [scope, body], foot);
}

const staying = ({ left }) => left.length > 0 && [h("h3", {}, `${counted(left.length, "file stays", "files stay")}`), fileList(left)];
