// One group: its members at full size, their facts, and the decisions about them.

import { amend, current, openOverlay } from "../page/address.js";
import { post } from "../page/api.js";
import { button, iconButton, switcher } from "../page/controls.js";
import { fill, h } from "../page/dom.js";
import { attempt, notify } from "../page/notices.js";
import { status } from "../page/status.js";
import { bytes, capital, dimensions, folderOf, moment, nameOf } from "../page/wording.js";
import { Zoom } from "../viewer/zoom.js";
import { keep, keptOf } from "./kept.js";
import { panes } from "./panes.js";

const MODES = [["side", "Side by side"], ["flicker", "Flicker"], ["difference", "Difference"]];
const ROOM_FOR_THREE = "(min-width: 1100px)";
const KEYS = "← → groups · 1 2 3 keep · Shift+1 2 3 take out · M more members · F flicker · D difference · Z zoom";

export class Comparison {
  element = h("section.comparison");
  #zoom;
  #group;
  #shown = [];
  #page = 0;
  #drawn;
  #drawing;

  constructor(isShots, signal, { reload, step }) {
    Object.assign(this, { isShots, signal, reload, step });
    this.#zoom = new Zoom(signal, step);
    const toggleMode = (mode) => () => amend({ mode: this.#mode === mode ? null : mode });
    this.keys = {
      ...this.#zoom.keys,
      z: () => this.#zoom.toggle(),
      f: toggleMode("flicker"),
      d: toggleMode("difference"),
      m: () => this.#turnPage(),
      n: () => this.#dissolve(),
      c: () => isShots || this.#setAside(),
    };
    addEventListener("keydown", (event) => this.#onDigit(event), { signal });
    matchMedia(ROOM_FOR_THREE).addEventListener("change", () => this.#group && this.#draw(), { signal });
  }

  show(group, index, count) {
    if (!group.members.some(({ id }) => id === this.#group?.members[0].id)) {
      this.#page = 0;
      this.#zoom.reset();
    }
    Object.assign(this, { index, count });
    this.#group = group;
    this.#draw();
  }

  get #mode() {
    return MODES.find(([mode]) => mode === current().get("mode"))?.[0] ?? "side";
  }

  #draw() {
    const [group, kept] = [this.#group, keptOf(this.#group)];
    const others = group.members.filter((member) => member !== kept);
    const room = this.#mode === "side" && matchMedia(ROOM_FOR_THREE).matches ? 2 : 1;
    const first = (this.#page % Math.ceil(others.length / room)) * room;
    this.#shown = [kept, ...others.slice(first, first + room)];
    if (this.#drawn === (this.#drawn = JSON.stringify([this.#shown, others.length, this.#mode, this.index, this.count]))) return;
    this.#drawing?.abort();
    this.#drawing = new AbortController();
    const signal = AbortSignal.any([this.signal, this.#drawing.signal]);
    const more = others.length > room && button(`More files (${first + this.#shown.length} of ${group.members.length})`, () => this.#turnPage(), { "data-key": "more" });
    fill(
      this.element,
      h("div.row", {}, this.#stepper(), more, switcher("View", MODES, this.#mode, (mode) => amend({ mode }))),
      panes(this.#shown, group.members[0], this.#mode, (member) => this.#caption(member, kept), this.#zoom, signal),
      h("div.row.split", {}, h("p.faint.keys", {}, KEYS), this.#decisions()),
    );
  }

  #stepper() {
    return h(
      "div.row.stepper",
      {},
      iconButton("left", "Previous group", () => this.step(-1)),
      h("h2", { "aria-live": "polite" }, `${this.index + 1} of ${this.count.toLocaleString()}`),
      iconButton("right", "Next group", () => this.step(1)),
    );
  }

  #decisions() {
    return h(
      "div.row",
      {},
      button(this.isShots ? "Not a series" : "Not duplicates", () => this.#dissolve(), { title: "N" }),
      !this.isShots && button("Set the others aside…", () => this.#setAside(), { title: "C" }),
    );
  }

  #caption(member, kept) {
    const name = nameOf(member.path);
    const keeping = { "aria-pressed": String(member === kept), "aria-label": `Keep ${name}`, "data-key": `keep ${member.id}`, symbol: "check" };
    return h(
      "div.facts",
      {},
      h("b.clipped", { title: member.path }, name),
      h("span.clipped", { title: member.path }, folderOf(member.path, status.folders)),
      h("span.faint", {}, `${dimensions(member)} · ${bytes(member.size)} · ${moment(member.date ?? member.modified)}`),
      h(`span.${member.relation === "best" ? "good" : ""}`, {}, this.#verdict(member)),
      member.companions?.length > 0 && h("span.faint", {}, `Belongs with ${member.companions.map(nameOf).join(", ")}`),
      h(
        "div.row",
        {},
        button("Keep", () => this.#keep(member), keeping),
        button("Take out", () => this.#takeOut(member), { look: "quiet", "aria-label": `Take out ${name}`, title: "It does not belong in this group" }),
      ),
    );
  }

  #verdict({ relation, edit, same_as }) {
    if (relation === "best") return this.#group.reason ? `Best: ${this.#group.reason}` : "Best";
    if (relation === "identical") return same_as ? `Identical to ${folderOf(same_as, status.folders)}/${nameOf(same_as)}` : "Identical";
    return capital(relation === "shot" ? "another shot" : edit ? `copy: ${edit}` : "copy");
  }

  /** By the key's place, since Shift makes other signs of the digits on each keyboard. */
  #onDigit(event) {
    const member = this.#shown[event.code.match(/^Digit(\d)$/)?.[1] - 1];
    const isOurs = this.element.isConnected && !event.target.matches("input") && !document.querySelector("dialog");
    if (!member || !isOurs || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.shiftKey) this.#takeOut(member);
    else this.#keep(member);
  }

  #turnPage() {
    this.#page += 1;
    this.#draw();
  }

  #keep(member) {
    keep(member, this.#group);
    this.#draw();
  }

  #setAside() {
    const kept = keptOf(this.#group);
    openOverlay({ dialog: "clean", of: [kept, ...this.#group.members.filter((member) => member !== kept)].map(({ id }) => id) });
  }

  #dissolve() {
    this.#mark({ ids: this.#group.members.map(({ id }) => id) }, this.isShots ? "Marked as not a series" : "Marked as not duplicates");
  }

  #takeOut(member) {
    const rest = this.#group.members.filter((each) => each !== member).map(({ id }) => id);
    amend({ group: rest[0] });
    this.#mark({ ids: [member.id], apart_from: rest }, `Took ${nameOf(member.path)} out of the group`);
  }

  #mark(mark, done) {
    const undo = async () => {
      await post("duplicates/distinct", { ...mark, distinct: false });
      if (this.signal.aborted) return "Taken back";
      amend({ group: mark.ids[0] });
      await this.reload();
      return "Taken back";
    };
    attempt(async () => {
      await post("duplicates/distinct", mark);
      await this.reload();
      notify(done, { undo });
    });
  }
}
