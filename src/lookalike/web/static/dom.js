// Building elements. Strings always become text nodes, so a file name can never be markup.

const SVG = new Set(["svg", "line", "polyline", "image", "text"]);

export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = SVG.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const byId = (id) => document.getElementById(id);
export const nameOf = (path) => path.split(/[\\/]/).pop();
export const counted = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
export const bytes = (size) => (size < 1e6 ? `${Math.ceil(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`);

export function select(properties, choices, chosen) {
  const option = (choice) => {
    const [value, label] = Array.isArray(choice) ? choice : [choice, choice];
    return h("option", { value, selected: value === chosen }, label);
  };
  return h("select", properties, choices.map(option));
}

export const message = (title, detail, kind = "") => h(`div.message.${kind}`, {}, h("h2", {}, title), detail);
export const loading = (title = "Looking…") => message(title, "", "loading");
export const failure = (error) => message("That did not work", error.message, "error");

let toastTimer;
export function toast(text) {
  const node = byId("toast");
  (document.querySelector("dialog[open]") ?? document.body).append(node);
  node.textContent = text;
  node.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (node.hidden = true), 4000);
}

export function showDialog(kind, title, ...content) {
  const dialog = h(`dialog.${kind}`, { "aria-label": title });
  const close = h("button.quiet", { onclick: () => dialog.close() }, "Close");
  dialog.append(h("div.row", {}, h("h2", {}, title), close), ...content.filter(Boolean));
  dialog.addEventListener("close", () => {
    document.body.append(byId("toast"));
    dialog.remove();
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
