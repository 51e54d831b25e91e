// The ways to rank, each in a line, and which of them fit a query.

import { status } from "../page/status.js";

const METHODS = {
  auto: ["Automatic", "Weighs all the evidence, follows the neighbour graph, and puts verified copies first."],
  "two-stage": ["Two-stage (Paik et al.)", "A map of grey histograms retrieves, and edges on eight rays order."],
  som: ["Map only (Paik et al.)", "The pictures in and around the example’s cell of that map, in no order of merit."],
  concat: ["All texture features (Abdulsalam)", "The distance over four texture vectors, joined into one."],
  selected: ["Selected texture features (Abdulsalam)", "The same, over the features that tell most."],
  combsum: ["CombSUM", "Adds up the descriptors’ normalised scores."],
  combmnz: ["CombMNZ", "That sum, times the number of descriptors that retrieve the picture."],
  combmin: ["CombMIN", "A picture is as good as its worst score."],
  combmax: ["CombMAX", "A picture is as good as its best score."],
  borda: ["Borda count", "Each descriptor gives points by rank."],
  rrf: ["Reciprocal rank", "Adds up the reciprocals of the ranks, so that top places count most."],
  weighted: ["Weighted sum", "Adds up the scores, with equal weights unless others are given."],
};

const FAMILIES = {
  meaning: "What the picture shows, by the neural model.",
  shape: "The outline, and which way the edges run.",
  colour: "The colours, and how much there is of each.",
  texture: "Fine patterns and their grain.",
};

/** Whether a method ranks by the papers' rays and histograms. */
export const usesRays = (name) => ["two-stage", "som", "rays", "grey-histogram"].includes(name);

/** Only `auto` can read words or a colour, or look inside pictures. */
export const needsAuto = (state) => ["text", "without", "colour", "inside"].some((name) => state.has(name));

/** `{name, label, line, parameters}` for each method that can answer the query in `state`. */
export function methodsFor(state) {
  const named = (name) => {
    const [label, line] = METHODS[name];
    return { name, label, line, parameters: { method: name } };
  };
  const family = (name) => ({ name, label: `Only ${name}`, line: FAMILIES[name], parameters: { method: name } });
  const direct = {
    name: "no-graph",
    label: "Without the graph",
    line: "The same evidence, but each picture stands alone: its neighbours do not lift it.",
    parameters: { set: "graph=false" },
  };
  if (needsAuto(state)) return [named("auto"), direct];
  return [named("auto"), direct, ...status.families.map(family), ...status.methods.filter((x) => x !== "auto").map(named)];
}
