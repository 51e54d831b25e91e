// The store's thumbnails are small. Those in the window are replaced with sharp ones, drawn from the
// files two at a time, so that the browser keeps connections free for a search.

import { viewUrl } from "../page/api.js";
import { isVector } from "../viewer/media.js";

const STORED_SIDE = 224;
const SIDES = [384, 640, 1024];
const AT_ONCE = 2;
const BEARABLE_ENLARGEMENT = 1.1;

const waiting = [];
let running = 0;

/** `cards` are `[element, picture]`. They go before any that were asked for earlier. */
export function sharpen(cards) {
  waiting.unshift(...cards);
  while (running < AT_ONCE && waiting.length) work();
}

async function work() {
  running += 1;
  while (waiting.length) await replace(...waiting.shift());
  running -= 1;
}

async function replace(card, picture) {
  const image = card.querySelector("img");
  const { top, bottom, width, height } = card.getBoundingClientRect();
  const needed = Math.min(Math.max(width, height) * devicePixelRatio, isVector(picture) ? Infinity : Math.max(picture.width, picture.height));
  const side = SIDES.find((each) => each * BEARABLE_ENLARGEMENT >= needed) ?? SIDES.at(-1);
  const present = Number(image.dataset.side ?? STORED_SIDE);
  if (picture.offline || bottom <= 0 || top > innerHeight || needed <= present * BEARABLE_ENLARGEMENT || side <= present) return;
  const sharp = Object.assign(new Image(), { src: viewUrl(picture, side), alt: "", draggable: false });
  image.dataset.side = sharp.dataset.side = side;
  await sharp.decode().then(() => image.replaceWith(sharp), () => delete image.dataset.side);
}
