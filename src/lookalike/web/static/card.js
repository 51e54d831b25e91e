// One picture in a grid.

import { pictureUrl } from "./api.js";
import { showDetail } from "./detail.js";
import { h, nameOf } from "./dom.js";
import { evidenceBars } from "./evidence.js";
import { marks, searchFrom } from "./state.js";

export function card(picture, note = picture.edit) {
  const name = nameOf(picture.path);
  const badges = [
    picture.relation && picture.relation !== "similar" && h(`span.badge.${picture.relation}`, {}, picture.relation),
    picture.copies?.length > 0 && h("span.badge", { title: "Copies stacked here" }, `+${picture.copies.length}`),
    picture.offline && h("span.badge", {}, "offline"),
  ];
  const why = h("button.why", { title: "Details", "aria-label": `Details of ${name}`, onclick: () => showDetail(picture) }, "i");
  return h(
    "figure.card",
    {},
    h(
      "button.open",
      { title: picture.path, "aria-label": `Search from ${name}`, onclick: () => searchFrom(picture.id) },
      h("img", { src: pictureUrl(picture.id, "preview"), alt: "", loading: "lazy", draggable: "false" }),
    ),
    h("div.badges", {}, badges),
    h("div.actions", {}, picture.evidence && markButtons(picture.id, name), why),
    h("figcaption", {}, h("div.name", {}, name), note && h("div.faint", {}, note), picture.evidence && evidenceBars(picture.evidence)),
  );
}

function markButtons(id, name) {
  const buttons = [["like", "+", "More like"], ["unlike", "−", "Less like"]].map(([kind, sign, words]) => {
    const onclick = () => {
      if (marks.get(id) === kind) marks.delete(id);
      else marks.set(id, kind);
      for (const button of buttons) button.ariaPressed = button.classList.contains(marks.get(id));
      dispatchEvent(new Event("marked"));
    };
    return h(`button.${kind}`, { title: `${words} this`, "aria-label": `${words} ${name}`, "aria-pressed": "false", onclick }, sign);
  });
  return buttons;
}
