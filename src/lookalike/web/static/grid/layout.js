// Justified rows: each picture keeps its proportions, and each row fills the width.

import { clamp } from "../page/dom.js";

export const GAP = 4;
const USUAL_ASPECT = 4 / 3;
const [NARROWEST, WIDEST] = [0.3, 5]; // Beyond these a picture gets a margin, so that it can be clicked.
const LEAST_CLAIM = 0.7;
const LEAST_FULL_ROW = 0.85; // A last row with less than this share is not stretched.

const aspectOf = (picture) => (picture ? clamp(picture.width / picture.height, NARROWEST, WIDEST) : USUAL_ASPECT);

/** How much of a row a picture claims. Narrow ones claim more than they fill, so their rows are taller. */
const claimOf = (aspect) => Math.max(aspect, LEAST_CLAIM);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** What a picture takes of a grid's area, in squares of the row height, judging by `pictures`. */
export function meanArea(pictures) {
  const areas = [undefined, ...pictures].map(aspectOf).map((aspect) => claimOf(aspect) ** 2 / aspect);
  return sum(areas) / areas.length;
}

export const estimatedHeight = (count, area, width, rowHeight) => Math.ceil((count * area * rowHeight) / width) * (rowHeight + GAP);

/**
 * `{boxes, height}`, with a box `{left, top, width, height}` for each picture. With `isEven`,
 * the rows are evened out so that the last is full too; else more pictures change only the last.
 */
export function justify(pictures, width, rowHeight, isEven) {
  const aspects = Array.from(pictures, aspectOf);
  const claims = aspects.map(claimOf);
  const [boxes, usual] = [[], width / rowHeight];
  let [top, remaining] = [0, sum(claims)];
  while (boxes.length < aspects.length) {
    const start = boxes.length;
    const end = endOfRow(claims, start, isEven ? remaining / Math.max(1, Math.round(remaining / usual)) : usual);
    const [row, claimed] = [aspects.slice(start, end), sum(claims.slice(start, end))];
    const isShort = end === aspects.length && (!isEven || !start) && claimed < LEAST_FULL_ROW * usual;
    const height = (isShort ? claimed * rowHeight : width - GAP * (row.length - 1)) / sum(row);
    let left = 0;
    for (const aspect of row) {
      boxes.push({ left: Math.round(left), top, width: Math.round(left + aspect * height) - Math.round(left), height: Math.round(height) });
      left += aspect * height + GAP;
    }
    top += Math.round(height) + GAP;
    remaining -= claimed;
  }
  return { boxes, height: top };
}

/** Where the claims from `start` come closest to `wanted`. */
function endOfRow(claims, start, wanted) {
  let [end, claimed] = [start + 1, claims[start]];
  while (end < claims.length && claimed + claims[end] / 2 < wanted) claimed += claims[end++];
  return end;
}
