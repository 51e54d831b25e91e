// Building elements. Strings always become text nodes, so a file name can never be markup.

const SVG = new Set(["svg", "path", "line", "polyline", "image", "text"]);

/** `h("div.card", {title: "…", onclick}, child, …)`. Children that are false or null are left out. */
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = SVG.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(properties)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

/** Replace a node's children. The focus stays on the control with the same `data-key`. */
export function fill(node, ...children) {
  const key = node.contains(document.activeElement) && document.activeElement.dataset.key;
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  if (key) focusKey(key, node);
  return node;
}

export function focusKey(key, within = document) {
  within.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export const byId = (id) => document.getElementById(id);
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
export const px = (sizes) => Object.fromEntries(Object.entries(sizes).map(([name, value]) => [name, `${value}px`]));

/** The style that lays `[x, y, width, height]` over a picture of the given size. */
export function boxStyle([x, y, width, height], size) {
  const [across, down] = [(value) => `${(100 * value) / size.width}%`, (value) => `${(100 * value) / size.height}%`];
  return { left: across(x), top: down(y), width: across(width), height: down(height) };
}

/** A key handler from `{key: action}`. It leaves typing and the browser's own shortcuts alone. */
export function onKeys(actions) {
  return (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const isTyping = event.target.matches?.("input:not([type=checkbox]), select, video");
    if (!action || isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  };
}
