// The folders, dates, places and cameras that the collection holds, to choose filters from.

import { get } from "../page/api.js";
import { server, status } from "../page/status.js";
import { nameOf } from "../page/wording.js";
import { period } from "./parts.js";

const LEAST_TYPED = 3;
let known;
for (const event of ["changed", "returned"]) server.addEventListener(event, () => (known = null));

/** `{folders, years, months, places, cameras, formats}`, each a list of `[name, count]`. */
export function holdings() {
  known ??= get("facets").then(({ months, places, regions, countries, cameras, folders, formats }) => ({
    folders: Object.entries(folders),
    years: yearsOf(months),
    months: Object.entries(months),
    places: Object.entries({ ...countries, ...regions, ...places }),
    cameras: Object.entries(cameras),
    formats: Object.entries(formats),
  }));
  return known;
}

function yearsOf(months) {
  const sums = new Map();
  for (const [month, count] of Object.entries(months)) sums.set(month.slice(0, 4), (sums.get(month.slice(0, 4)) ?? 0) + count);
  return [...sums];
}

const wordsOf = (text) => text.split(/[\s,/\\]+/).filter(Boolean);
const folded = (word) => word.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * The filters that `text` names, each as `{symbol, label, count, filter, rest}`, where `rest` is the
 * text without that name. With `isTyping`, the text may also be just the start of a name.
 */
export async function filtersNamedIn(text, isTyping = false) {
  const { years, places, folders, cameras } = await holdings();
  const kinds = [
    ["date", years, period, (name) => [name]],
    ["place", places, (place) => ({ place }), (name) => [name, name.split(", ")[0]]],
    ["folder", folders, (under) => ({ under }), (name) => [...status.folders.map((root) => `${nameOf(root)}/${name}`), name, name.split("/").at(-1)]],
    ["camera", cameras, (camera) => ({ camera }), (name) => [name]],
  ];
  const words = wordsOf(text);
  return kinds.flatMap(([symbol, names, filterOf, spellings]) =>
    names.flatMap(([label, count]) => {
      const rest = spellings(label).map((name) => without(words, name, isTyping)).find((x) => x !== null);
      return rest === undefined ? [] : { symbol, label, count, filter: filterOf(label), rest };
    }),
  );
}

/** The other words, if `name` is among them; else null. The "in" of "trip in 2008" goes with it. */
function without(words, name, isTyping) {
  const [typed, wanted] = [words.map(folded), wordsOf(name).map(folded)];
  const at = typed.findIndex((_, i) => wanted.every((word, j) => typed[i + j] === word));
  if (at < 0) return isTyping && typed.join(" ").length >= LEAST_TYPED && wanted.join(" ").startsWith(typed.join(" ")) ? "" : null;
  const start = ["in", "from", "at"].includes(typed[at - 1]) ? at - 1 : at;
  return words.toSpliced(start, at + wanted.length - start).join(" ");
}
