// The parts of a query, by their names in the address, which are also their names in the API.

import { current, go, link } from "../page/address.js";

export const EXAMPLE = ["like", "region"];
export const SUBJECT = [...EXAMPLE, "unlike", "text", "without", "colour", "inside"];
export const RANKING = ["method", "by", "set"];
export const FILTERS = [
  "under", "after", "before", "place", "camera", "written", "pattern", "format", "transparent", "min_size", "max_size",
];

export const cleared = (names) => Object.fromEntries(names.map((name) => [name, null]));
export const hasSubject = (state) => ["like", "text", "colour"].some((name) => state.has(name));

/** Filters alone narrow the timeline; but written words have places in a picture, as hits do. */
export const isSearch = (state) => hasSubject(state) || state.has("written");

/** Those of `names` that are set, as parameters for the API. */
export const picked = (state, names) => Object.fromEntries(names.filter((x) => state.has(x)).map((x) => [x, state.getAll(x)]));

export const regionOf = (state) => state.get("region")?.split(",").map(Number);

/** The view in which a query is to be seen: this one if it takes it, else the results. */
export function viewFor(parts) {
  const view = current().get("view");
  return view === "compare" || (view === "map" && parts.like?.length === 1) ? view : null;
}

/** Search for something else. The filters stay, as their chips show. Only `auto` reads words. */
export function searchAfresh(parts) {
  const dropped = parts.like ? SUBJECT : [...SUBJECT, ...RANKING];
  go({ ...cleared([...dropped, "sort", "cell"]), view: viewFor(parts), ...parts });
}

/** Make `changes`. If no subject is left then, all that only qualified it goes too. */
export function remove(changes) {
  const isLeft = hasSubject(new URLSearchParams(link(changes).slice(1)));
  go({ ...changes, ...(!isLeft && cleared([...SUBJECT, ...RANKING, "sort"])) });
}

/** Add pictures to the query, on the side "like" or "unlike". */
export function mark(side, ids) {
  const state = current();
  if (side === "unlike" && !hasSubject(state)) return;
  const [own, other] = side === "like" ? ["like", "unlike"] : ["unlike", "like"];
  const sides = { [own]: [...new Set([...state.getAll(own), ...ids])], [other]: state.getAll(other).filter((id) => !ids.includes(id)) };
  go({ ...sides, ...keptBox(state, sides.like), view: viewFor({}) });
}

/** The box is on the first example, and goes when that does. */
export const keptBox = (state, likes) => (likes[0] === state.get("like") ? {} : { region: null });

/** The filters for "2008" or "2008-10". */
export function period(name) {
  const [year, month] = name.split("-").map(Number);
  if (!month) return { after: name, before: String(year + 1) };
  return { after: name, before: month === 12 ? `${year + 1}-01` : `${year}-${String(month + 1).padStart(2, "0")}` };
}

/** The year or month that the date filters span exactly, or null. */
export function periodOf(state) {
  const after = state.get("after") ?? "";
  return /^\d{4}(-\d\d)?$/.test(after) && period(after).before === state.get("before") ? after : null;
}
