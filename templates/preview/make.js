// The way to a copy: the choices, and what follows from them.

import { openCalibration } from "./calibration.js";
import { downloadButton } from "./downloads.js";
import { byId, element, fill } from "./elements.js";
import { announce, kept, live, order } from "./state.js";
import { number, say } from "./words.js";

// Choices on their way to the server, which the page shows meanwhile.
const sent = new Map();
export const isChoosing = () => sent.size > 0;

async function choose(key, value) {
  if (key === "lang") announce("choose-language", value);
  sent.set(key, value);
  announce("chosen");
  await order("/choose", { game: kept.game, key, value });
  if (sent.get(key) === value) sent.delete(key);
  announce("chosen");
}

function label(key, option) {
  if (key === "lang") return Object.fromEntries(live.state.languages)[option];
  if (key === "players") return number(option);
  if (key === "printer") return option || say("not_calibrated");
  return say(`${key}_${option}`, option);
}

function hint(key, value) {
  if (key !== "printer") return say(`hint_${key}_${value}`);
  if (!value) return say("hint_not_calibrated");
  return say(live.state.unmeasured ? "hint_unmeasured" : "hint_calibrated");
}

function fieldset({ key, options }) {
  const chips = options.map((value) => element("label", {},
    element("input", { type: "radio", name: key, value, onchange: () => choose(key, value) }),
    element("bdi", {}, label(key, value))));
  if (key === "printer") chips.push(element("button", { id: "calibrate", className: "quiet", onclick: openCalibration }, say("calibrate")));
  return element("fieldset", { name: key },
    element("legend", {}, say(`choose_${key}`)), element("div", { className: "chips" }, ...chips), element("p", { className: "hint" }));
}

export function showChoices() {
  const { languages, choices } = live.state;
  const groups = [...choices];
  if (languages.length > 1) groups.unshift({ key: "lang", value: kept.lang, options: languages.map(([code]) => code) });
  fill(byId("choices"), groups.map(({ key, options }) => [key, options]), () => groups.map(fieldset));
  for (const [at, { key, value }] of groups.entries()) {
    const group = byId("choices").children[at];
    const chosen = sent.get(key) ?? value;
    group.disabled = live.stopped;
    for (const input of group.querySelectorAll("input")) input.checked = input.value === chosen;
    group.lastChild.textContent = hint(key, chosen);
    group.lastChild.classList.toggle("warning", key === "printer" && live.state.unmeasured);
  }

  // A choice from another day changes the other views too, so they name it.
  const unusual = choices.filter(({ value, usual }) => value !== usual).map(({ key, value }) =>
    key === "players" ? `${say("choose_players")}: ${number(value)}` : label(key, value));
  byId("in-force").textContent = unusual.join(say("between"));
  byId("in-force").hidden = !unusual.length;
}

export function showSummary({ shopping = [], files = [] }, isCurrent) {
  byId("summary").classList.toggle("stale", !isCurrent && shopping.length > 0);
  fill(byId("shopping"), shopping, () => shopping.map((line) => element("li", {}, line)));
  fill(byId("files"), files, () => files.map((file) =>
    element("li", {}, element("div", {}, file.title, element("small", {}, file.note)), downloadButton(file))));
}
