// Justified rows: each picture keeps its proportions, and each row fills the width.

import { clamp } from "../page/dom.js";

export const GAP = 4;
const USUAL_ASPECT = 4 / 3;
const [NARROWEST, WIDEST] = [0.3, 5]; // Beyond these a picture gets a margin, so that it can be clicked.
const TALLEST_LAST_ROW = 1.15;

const aspectOf = (picture) => (picture ? clamp(picture.width / picture.height, NARROWEST, WIDEST) : USUAL_ASPECT);

export const meanAspect = (pictures) => pictures.reduce((sum, x) => sum + aspectOf(x), USUAL_ASPECT) / (pictures.length + 1);

export const estimatedHeight = (count, aspect, width, rowHeight) => Math.ceil((count * aspect * rowHeight) / width) * (rowHeight + GAP);

/**
 * `{boxes, height}`, with a box `{left, top, width, height}` for each picture. With `isEven`,
 * the rows are evened out so that the last is full too; else more pictures change only the last.
 */
export function justify(pictures, width, rowHeight, isEven) {
  const aspects = Array.from(pictures, aspectOf);
  const boxes = [];
  let remaining = aspects.reduce((sum, aspect) => sum + aspect, 0);
  let top = 0;
  while (boxes.length < aspects.length) {
    const usual = width / rowHeight;
    const wanted = isEven ? remaining / Math.max(1, Math.round(remaining / usual)) : usual;
    const row = nextRow(aspects, boxes.length, wanted);
    const sum = row.reduce((total, aspect) => total + aspect, 0);
    const filling = (width - GAP * (row.length - 1)) / sum;
    const isShort = (!isEven || !top) && boxes.length + row.length === aspects.length && filling > TALLEST_LAST_ROW * rowHeight;
    const height = isShort ? rowHeight : filling;
    let left = 0;
    for (const aspect of row) {
      boxes.push({ left: Math.round(left), top, width: Math.round(left + aspect * height) - Math.round(left), height: Math.round(height) });
      left += aspect * height + GAP;
    }
    top += Math.round(height) + GAP;
    remaining -= sum;
  }
  return { boxes, height: top };
}

/** The aspects from `start` whose sum comes closest to `wanted`. */
function nextRow(aspects, start, wanted) {
  let [end, sum] = [start + 1, aspects[start]];
  while (end < aspects.length && sum + aspects[end] / 2 < wanted) sum += aspects[end++];
  return aspects.slice(start, end);
}
