// The timeline's scale of dates, along the window's edge. Drag it, or step through it with the keys.

import { clamp, fill, h, onKeys } from "../page/dom.js";
import { headerHeight } from "../page/header.js";

const LABEL_SPACING_PX = 22;
const LEAST_SCREENS = 2;

export function scrubber(grid, signal) {
  const [years, label] = [h("div.years"), h("span")];
  const thumb = h("div.thumb", {}, label);
  const element = h("div.scrubber", { role: "slider", tabindex: 0, "aria-label": "Date", "aria-orientation": "vertical", "aria-valuemin": 0, hidden: true }, years, thumb);
  let months = [];
  const position = () => (headerHeight() + 1 - grid.element.getBoundingClientRect().top) / grid.element.offsetHeight;
  const monthAt = (share) => Math.max(0, months.findLastIndex(({ at }) => at <= share));
  const jump = (share) => scrollBy(0, (share - position()) * grid.element.offsetHeight + 2);
  const point = (share = position()) => {
    thumb.style.top = `${100 * clamp(share, 0, 1)}%`;
    label.textContent = element.ariaValueText = months[monthAt(share)]?.title ?? "";
    element.ariaValueNow = monthAt(share);
  };
  const shareAt = ({ clientY }) => clamp((clientY - element.getBoundingClientRect().top) / element.offsetHeight, 0, 1);
  const step = (to) => () => jump(months[clamp(to(monthAt(position())), 0, months.length - 1)].at);

  grid.addEventListener("layout", () => {
    months = grid.landmarks();
    element.hidden = months.length < 2 || grid.element.offsetHeight < LEAST_SCREENS * innerHeight;
    element.ariaValueMax = months.length - 1;
    fill(years, yearLabels(months, element.offsetHeight));
    point();
  });
  addEventListener("scroll", () => element.matches(":hover") || point(), { signal });
  element.onpointerdown = (event) => (element.setPointerCapture(event.pointerId), jump(shareAt(event)), point(shareAt(event)));
  element.onpointermove = (event) => (event.buttons && jump(shareAt(event)), point(shareAt(event)));
  element.onpointerleave = () => point();
  element.onkeydown = onKeys({ ArrowDown: step((i) => i + 1), ArrowUp: step((i) => i - 1), Home: step(() => 0), End: step(() => Infinity) });
  return element;
}

function yearLabels(months, height) {
  let last = -Infinity;
  return months.flatMap(({ month, at }, i) => {
    const year = month.slice(0, 4);
    if (months[i - 1]?.month.startsWith(year) || (at - last) * height < LABEL_SPACING_PX) return [];
    last = at;
    return h("span", { style: { top: `${100 * at}%` } }, year);
  });
}
