// A picture at the resolution that it is shown at, and a film.

import { pictureUrl, previewUrl, viewUrl } from "../page/api.js";
import { h } from "../page/dom.js";

/** These are sent as they are. The server draws the rest, PNG too: a deep one would look black. */
const NATIVE = ["jpeg", "gif", "webp"];
const VECTOR = ["svg", "pdf"];
const LOSSLESS = [...VECTOR, "png", "bmp"];
const SIDES = [1024, 2048, 4096, 8192, 16384];
const LARGEST_VECTOR_SIDE = 4096;
const MOST_ENLARGEMENT = 4;

export const isVector = ({ format }) => VECTOR.includes(format);
export const isFilm = ({ duration }) => duration != null;

/** A picture's size, as `Zoom.add` takes it. A drawing has no pixels to run out of. */
export const sizeOf = ({ width, height, format }) => ({ width, height, most: VECTOR.includes(format) ? Infinity : MOST_ENLARGEMENT });

/**
 * An element that shows the thumbnail at once, and a sharper picture whenever `zoom` calls for it.
 * With `isDrawn` the server always draws it, as Lookalike itself sees it. `onFailure` is called
 * if only the thumbnail can be had.
 */
export function still(picture, zoom, signal, { isDrawn = false, onFailure } = {}) {
  const element = h("div.still", {}, h("img", { src: previewUrl(picture), alt: "", draggable: "false" }));
  const longest = isVector(picture) ? LARGEST_VECTOR_SIDE : Math.max(picture.width, picture.height);
  let isNative = !isDrawn && NATIVE.includes(picture.format) && !(picture.page > 1);
  const encoding = isDrawn || LOSSLESS.includes(picture.format) ? "png" : "jpeg";
  let side = 0;

  async function sharpen() {
    const needed = Math.min(longest, Math.max(element.offsetWidth, element.offsetHeight) * devicePixelRatio);
    if (needed <= side) return;
    const asked = (side = isNative ? Infinity : Math.min(longest, SIDES.find((each) => each >= needed) ?? longest));
    const image = h("img", { src: isNative ? pictureUrl(picture.id, "file") : viewUrl(picture, asked, { encoding }), alt: "", draggable: "false" });
    signal.addEventListener("abort", () => image.isConnected || image.removeAttribute("src"));
    const isLoaded = await new Promise((resolve) => ((image.onload = () => resolve(true)), (image.onerror = () => resolve(false))));
    if (signal.aborted || asked !== side) return;
    // A browser that ignores the format's orientation would show it on its side.
    if (isLoaded && (!isNative || image.naturalWidth === picture.width)) {
      await image.decode().catch(() => {});
      element.classList.toggle("transparent", isNative && picture.format !== "jpeg");
      element.replaceChildren(image);
    } else if (isNative) {
      [isNative, side] = [false, 0];
      sharpen();
    } else onFailure?.();
  }

  if (picture.offline) onFailure?.();
  else zoom.addEventListener("change", sharpen, { signal });
  return element;
}

/** A player that starts at a hit's moment. `onFailure` is called if the browser lacks the codec. */
export function film(picture, onFailure) {
  const source = `${pictureUrl(picture.id, "file")}#t=${picture.time ?? 0}`;
  const check = ({ target }) => target.videoWidth || onFailure();
  return h("video", { src: source, poster: previewUrl(picture), controls: "", playsinline: "", onerror: onFailure, onloadedmetadata: check });
}
