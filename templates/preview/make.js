// The way to a copy: the shelf of games, the choices, and what follows from them.

import { downloadButton } from "./downloads.js";
import { byId, element, fill } from "./elements.js";
import { announce, ask, kept, live, order } from "./state.js";
import { number, say } from "./words.js";

let shelved = null;

export async function updateShelf() {
  const words = kept.words;
  if (shelved === words) return;
  const { games } = await ask("/shelf");
  shelved = words;
  byId("games").replaceChildren(...games.map(({ name, title, tagline, facts, cover }) =>
    element("button", { className: "game", onclick: () => announce("open-game", name) },
      element("img", { src: cover, alt: "" }),
      element("strong", { dir: "auto" }, title),
      element("span", { dir: "auto" }, tagline),
      element("small", {}, facts.join(say("between"))))));
}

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

export function showChoices() {
  const { languages, choices } = live.state;
  const names = Object.fromEntries(languages);
  const groups = [{ key: "lang", value: kept.lang, options: Object.keys(names) }, ...choices]
    .filter(({ options }) => options.length > 1);
  const label = (key, option) => key === "lang" ? names[option]
    : key === "players" ? number(option) : say(`${key}_${option}`, option);
  fill(byId("choices"), groups.map(({ key, options }) => [key, options]), () => groups.map(({ key, options }) =>
    element("fieldset", { name: key },
      element("legend", {}, say(`choose_${key}`)),
      element("div", { className: "chips" }, ...options.map((value) => element("label", {},
        element("input", { type: "radio", name: key, value, onchange: () => choose(key, value) }),
        element("bdi", {}, label(key, value))))),
      element("p", { className: "hint" }))));
  for (const [at, { key, value }] of groups.entries()) {
    const group = byId("choices").children[at];
    const chosen = sent.get(key) ?? value;
    group.disabled = live.stopped;
    for (const input of group.elements) input.checked = input.value === chosen;
    group.lastChild.textContent = say(`hint_${key}_${chosen}`);
  }
}

export function showSummary({ shopping = [], galleries = [], companions = {} }, isCurrent) {
  byId("summary").classList.toggle("stale", !isCurrent && shopping.length > 0);
  fill(byId("shopping"), shopping, () => shopping.map((line) => element("li", {}, line)));
  const reading = Object.entries(companions).map(([key, name]) => ({ name, title: say(key), note: say(`${key}_note`) }));
  const files = [...reading.slice(0, 1), ...galleries, ...reading.slice(1)];
  fill(byId("files"), files, () => files.map((file) =>
    element("li", {}, element("div", {}, file.title, element("small", {}, file.note)), downloadButton(file))));
}
