// The only module that talks to the server.

import { capital } from "./wording.js";

export class ServerError extends Error {
  /** `status` is HTTP's, or 0 if there was no answer. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** A URLSearchParams, or an object in which a list repeats its name and null is left out. */
function queryOf(parameters) {
  if (parameters instanceof URLSearchParams) return parameters;
  const pairs = Object.entries(parameters).flatMap(([name, value]) => [value ?? []].flat().map((each) => [name, each]));
  return new URLSearchParams(pairs);
}

export function url(path, parameters = {}) {
  const query = String(queryOf(parameters));
  return `api/${path}${query && `?${query}`}`;
}

export const pictureUrl = (id, part, parameters) => url(`pictures/${encodeURIComponent(id)}/${part}`, parameters);

/** The stored thumbnail of a picture, or of a hit's page or moment. */
export const previewUrl = ({ id, page, time }) => pictureUrl(id, "preview", { page, time });

/** The same, drawn from the file with up to `side` pixels on its longer side. */
export const viewUrl = ({ id, page, time }, side, more) => pictureUrl(id, "view", { side, page, time, ...more });

export async function request(address, options = {}) {
  const response = await fetch(address, options).catch((error) => {
    throw options.signal?.aborted ? error : new ServerError("The server does not answer.", 0);
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({ detail: response.statusText }));
  throw new ServerError(capital(detail), response.status);
}

export const get = async (path, parameters, signal) => (await request(url(path, parameters), { signal })).json();

/** A Blob is sent as it is, and anything else as JSON. */
export async function post(path, body = {}) {
  const json = { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await request(url(path), { method: "POST", ...(body instanceof Blob ? { body } : json) });
  return response.status === 204 ? null : response.json();
}
