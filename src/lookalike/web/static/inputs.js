// The ways to give a query: words, a chosen, dropped or pasted picture, and a sketch.

import { byId, toast } from "./dom.js";
import { showSketch } from "./sketch.js";
import { current, go, searchFrom } from "./state.js";
import { status } from "./status.js";

export function watchInputs() {
  const words = byId("words");
  words.disabled = !status.families.includes("meaning");
  words.placeholder = words.disabled ? "Words need the profile best or fast" : "Describe a picture, or drop one here";
  byId("ask").onsubmit = (event) => {
    event.preventDefault();
    go({ text: words.value.trim(), view: current().get("view") === "compare" ? "compare" : null });
  };
  byId("draw").onclick = showSketch;
  byId("pick").onclick = () => byId("file").click();
  byId("file").onchange = async ({ target }) => {
    await take(target.files[0]);
    target.value = "";
  };
  addEventListener("paste", (event) => take(event.clipboardData.files[0]));
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") take(event.dataTransfer.files[0]);
    });
  }
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select")) return;
    event.preventDefault();
    words.focus();
  });
}

async function take(file) {
  if (!file) return;
  if (!file.size) return toast("That file is empty.");
  if (file.size > status.upload_limit) return toast(`That file is over the limit of ${status.upload_limit / 2 ** 20} MiB.`);
  await searchFrom(file);
}
