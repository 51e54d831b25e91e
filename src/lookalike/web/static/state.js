// The search lives in the address, and an uploaded example in the history entry.
// So back, forward and reload keep both, and the server need keep nothing.

export const FILTERS = ["under", "pattern", "format", "transparent", "min_size", "max_size", "after", "before"];
const FOR_THE_API = ["like", "unlike", "text", "colour", "region", "by", "method", ...FILTERS];
const NO_EXAMPLE = { like: null, unlike: null, region: null, text: null, colour: null };

export const current = () => new URLSearchParams(location.hash.slice(1));
export const upload = () => history.state?.upload;
export const mainExample = () => upload() ?? current().get("like");
export const hasQuery = () => Boolean(mainExample() || current().get("text") || current().get("colour"));

// A null, empty or [] value removes its parameter.
export function go(changes, picture = upload()) {
  const next = current();
  for (const [name, value] of Object.entries(changes)) {
    next.delete(name);
    for (const each of [value ?? []].flat()) if (each !== "") next.append(name, each);
  }
  history.pushState({ upload: picture ?? undefined }, "", `#${next}`);
  dispatchEvent(new Event("navigated"));
}

// Start again from one example, an id or a Blob, or from none.
export function searchFrom(example) {
  const view = current().get("view") === "compare" && example ? "compare" : null;
  const isBlob = example instanceof Blob;
  go({ ...NO_EXAMPLE, view, cell: null, like: isBlob ? null : example }, isBlob ? example : null);
}

export function searchParameters(overrides = {}) {
  const parameters = new URLSearchParams([...current()].filter(([name]) => FOR_THE_API.includes(name)));
  parameters.set("distinct", current().get("stack") !== "no");
  for (const [name, value] of Object.entries(overrides)) {
    if (value === null) parameters.delete(name);
    else parameters.set(name, value);
  }
  return parameters;
}

// Likes and unlikes that have been marked but not yet searched with: id -> "like" | "unlike".
export const marks = new Map();
