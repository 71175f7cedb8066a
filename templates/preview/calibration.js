// The dialog in which a person gets the printer's test sheet, and types in what it reads.

import { byId, element } from "./elements.js";
import { kept, live, order } from "./state.js";
import { say } from "./words.js";

const dialog = byId("calibration");
const form = byId("readings");
const chosen = (key) => live.state.choices.find((choice) => choice.key === key)?.value;

byId("gauges").append(...[..."ABCDEFGH"].map((letter) =>
  element("label", {}, letter, element("input", { name: "gauges", inputMode: "decimal", autocomplete: "off" }))));

function linkSheet() {
  const query = { paper: chosen("paper"), flip: form.elements.flip.value, words: kept.words };
  byId("test-sheet").href = `/calibration.pdf?${new URLSearchParams(query)}`;
}

function showMistake({ field, message = "" }) {
  for (const input of form.elements) input.ariaInvalid = input.name === field || null;
  byId("readings-mistake").textContent = message;
  form.querySelector("[aria-invalid]")?.focus();
}

export function openCalibration() {
  form.reset();
  form.elements.flip.value = chosen("duplex") === "short" ? "short" : "long";
  form.elements.name.value = chosen("printer") || say("my_printer");
  showMistake({});
  linkSheet();
  dialog.showModal();
}

form.onchange = linkSheet;
form.onsubmit = async (event) => {
  event.preventDefault();
  const typed = new FormData(form);
  const answer = await order("/calibrate", { ...Object.fromEntries(typed), gauges: typed.getAll("gauges"), words: kept.words });
  showMistake(answer ?? { message: say("stopped_help") });
  if (answer && !answer.message) dialog.close();
};
// A new printer redraws the choices, so the button that opened the dialog may be another by now.
dialog.onclose = () => byId("calibrate").focus();
byId("cancel-calibration").onclick = () => dialog.close();
