// The mouse, touch and keys in a grid.

import { openOverlay } from "../page/address.js";
import { onKeys } from "../page/dom.js";
import { attempt } from "../page/notices.js";
import { mark, searchAfresh } from "../query/parts.js";
import { dragOut } from "../selection/actions.js";
import { MOST_SELECTED, selection } from "../selection/selection.js";

const LONG_PRESS_MS = 450;

export function watchHandling(grid) {
  const { element, signal } = grid;
  const picture = () => grid.list.items[grid.cursor];
  let anchor; // Where a range that is selected with Shift starts.
  const toggle = () => (selection.toggle(picture()), (anchor = grid.cursor));
  const extend = () => attempt(() => selectRange(grid, anchor ?? grid.cursor, grid.cursor));
  const actions = {
    open: () => openOverlay({ open: picture().id }),
    select: toggle,
    search: () => searchAfresh({ like: [picture().id] }),
    like: () => mark("like", [picture().id]),
    unlike: () => mark("unlike", [picture().id]),
  };
  const pointAt = ({ target }) => {
    const card = target.closest(".card");
    if (card) grid.cursor = Number(card.dataset.index);
    return card;
  };
  const move = (index) => async (event) => {
    anchor = event.shiftKey ? (anchor ?? grid.cursor) : undefined;
    await grid.goTo(index());
    if (event.shiftKey) extend();
  };
  const wasHeld = watchLongPress(element, (event) => pointAt(event) && toggle());

  element.onclick = (event) => {
    const action = event.target.closest("[data-action]")?.dataset.action;
    if (!action) return;
    event.preventDefault();
    if (wasHeld() || !pointAt(event)) return;
    const selects = action === "open" && event.detail > 0 && (selection.size > 0 || event.ctrlKey || event.metaKey);
    if (event.shiftKey) extend();
    else actions[selects ? "select" : action]();
  };
  element.addEventListener("focusin", pointAt);
  element.ondragstart = (event) => pointAt(event) && dragOut(event, picture());
  element.onkeydown = onKeys({
    ArrowLeft: move(() => grid.cursor - 1),
    ArrowRight: move(() => grid.cursor + 1),
    ArrowUp: move(() => grid.neighbour(-1)),
    ArrowDown: move(() => grid.neighbour(1)),
    Home: move(() => 0),
    End: move(() => Infinity),
    " ": ({ target }) => (target.matches("button") ? target.click() : toggle()),
    s: actions.search,
    "+": actions.like,
    "-": actions.unlike,
  });
  addEventListener("keydown", (event) => onKeyOutside(event, grid), { signal });
}

/** With the focus nowhere, the first grid takes Ctrl+A and the arrow to the right. */
function onKeyOutside(event, grid) {
  const isOurs = event.target === document.body ? document.querySelector(".grid") === grid.element : grid.element.contains(event.target);
  if (!isOurs || !grid.list.items.length || event.defaultPrevented) return;
  if (event.key === "a" && (event.ctrlKey || event.metaKey)) attempt(() => selectRange(grid, 0, grid.list.items.length - 1));
  else if (event.key === "ArrowRight" && !event.altKey && !event.metaKey) grid.goTo(grid.cursor);
  else return;
  event.preventDefault();
}

export async function selectRange({ list }, from, to) {
  const [start, end] = [Math.min(from, to), Math.max(from, to) + 1];
  if (end - start > MOST_SELECTED) throw new Error(`At most ${MOST_SELECTED.toLocaleString()} pictures can be selected. Narrow them with a filter.`);
  if (!list.has(start, end)) await list.need(start, end);
  selection.add(list.items.slice(start, end).filter(Boolean));
}

/** Call `action` when a finger rests on `element`. Gives a test for whether the last press did. */
function watchLongPress(element, action) {
  let timer, wasHeld, isFinger;
  element.onpointerdown = (event) => {
    [wasHeld, isFinger] = [false, event.pointerType === "touch"];
    if (isFinger) timer = setTimeout(() => ((wasHeld = true), action(event)), LONG_PRESS_MS);
  };
  element.onpointerup = element.onpointercancel = () => clearTimeout(timer);
  element.oncontextmenu = () => !isFinger;
  return () => wasHeld;
}
