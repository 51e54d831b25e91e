// The only module that talks to the server.

export const pictureUrl = (id, part) => `api/pictures/${encodeURIComponent(id)}/${part}`;

// A Blob body is an uploaded picture; any other body is sent as JSON.
export async function call(path, { parameters = "", body, signal } = {}) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const response = await fetch(`${path}?${new URLSearchParams(parameters)}`, {
    method: body === undefined ? "GET" : "POST",
    headers: isJson ? { "Content-Type": "application/json" } : {},
    body: isJson ? JSON.stringify(body) : body,
    signal,
  }).catch(() => {
    throw new Error("The server does not answer. Is `lookalike serve` still running?");
  });
  if (response.ok) return response.status === 204 ? null : response.json();
  const problem = await response.json().catch(() => ({ detail: response.statusText }));
  throw new Error(problem.detail);
}

const details = new Map();

// `example` is an id or a Blob. The last few answers are kept, since every view shows the example.
export function detailsOf(example) {
  if (!details.has(example)) {
    const answer = example instanceof Blob ? call("api/details", { body: example }) : call(pictureUrl(example, "details"));
    details.set(example, answer);
    answer.catch(() => details.delete(example));
    if (details.size > 12) details.delete(details.keys().next().value);
  }
  return details.get(example);
}
