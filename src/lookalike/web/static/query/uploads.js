// Examples from outside the collection. The server holds only the latest few, and only in memory,
// so the browser keeps them too, and sends one again when the server has lost it.

import { get, post } from "../page/api.js";
import { status } from "../page/status.js";
import { bytes } from "../page/wording.js";

const MOST_KEPT = 20;
const SKETCH = "?strokes";

const store = () => caches.open("uploads");
export const isUpload = (id) => id.startsWith("upload-");

/** Gives the id of a picture that the server could read. A sketch comes with its `strokes`. */
export async function upload(blob, strokes) {
  if (blob.size > status.upload_limit) throw new Error(`It is over the limit of ${bytes(status.upload_limit)}.`);
  const { id } = await post("uploads", blob);
  const cache = await store();
  if (strokes) await cache.put(id + SKETCH, Response.json(strokes));
  await cache.put(id, new Response(blob));
  for (const old of (await cache.keys()).slice(0, -MOST_KEPT)) await cache.delete(old);
  return id;
}

export const strokesOf = async (id) => (await (await store()).match(id + SKETCH))?.json();

/** Ask the server something that names the examples `ids`. */
export async function withUploads(ids, ask) {
  try {
    return await ask();
  } catch (error) {
    if (error.status !== 410) throw error;
    await Promise.all(ids.filter(isUpload).map(sendAgain));
    return ask();
  }
}

/** The size of an example, and for one in the collection all its facts. */
export const factsOf = (id) => withUploads([id], () => get(`${isUpload(id) ? "uploads" : "pictures"}/${encodeURIComponent(id)}`));

async function sendAgain(id) {
  const kept = await (await store()).match(id);
  if (!kept) throw new Error("This browser no longer has the uploaded example. Remove it, or choose it again.");
  await post("uploads", await kept.blob());
}
