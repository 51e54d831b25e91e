// The search lives in the address, and an uploaded example in the history entry.
// So back, forward and reload keep both, and the server need keep nothing.

export const FILTERS = ["under", "pattern", "format", "transparent", "min_size", "max_size", "after", "before"];
const FOR_THE_API = ["like", "unlike", "text", "colour", "region", "by", "method", ...FILTERS];
const NO_EXAMPLE = { like: null, unlike: null, region: null, text: null, colour: null };

// Bytes, since Chromium loses a Blob on the way back; and within Firefox's limit for one entry.
const MOST_IN_HISTORY = 12 * 2 ** 20;
const uploads = new Map();

export function upload() {
  const { key, bytes } = history.state ?? {};
  if (bytes && !uploads.has(key)) uploads.set(key, new Blob([bytes]));
  return uploads.get(key);
}

export const current = () => new URLSearchParams(location.hash.slice(1));
export const mainExample = () => upload() ?? current().get("like");
export const hasQuery = () => Boolean(mainExample() || current().get("text") || current().get("colour"));

// A null, empty or [] value removes its parameter.
export function go(changes, entry = history.state) {
  const next = current();
  for (const [name, value] of Object.entries(changes)) {
    next.delete(name);
    for (const each of [value ?? []].flat()) if (each !== "") next.append(name, each);
  }
  history.pushState(entry, "", `#${next}`);
  dispatchEvent(new Event("navigated"));
}

// Start again from one example, an id or a Blob, or from none.
export async function searchFrom(example) {
  const view = current().get("view") === "compare" && example ? "compare" : null;
  const isBlob = example instanceof Blob;
  go({ ...NO_EXAMPLE, view, cell: null, like: isBlob ? null : example }, isBlob ? await entryFor(example) : null);
}

async function entryFor(blob) {
  const [key, bytes] = [crypto.randomUUID(), await blob.arrayBuffer()];
  uploads.set(key, new Blob([bytes])); // A copy, so that the search survives the file being moved.
  return { key, bytes: blob.size <= MOST_IN_HISTORY ? bytes : null };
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
