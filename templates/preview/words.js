// The page's own language. Phrases that hold a value are worded by the server.

import { byId } from "./elements.js";
import { ask, kept } from "./state.js";

let words = { phrases: {}, digits: "0123456789" };
let loaded = null;

export const say = (key, otherwise = "") => words.phrases[key] ?? otherwise;
export const number = (value) => String(value).replace(/\d/g, (digit) => [...words.digits][digit]);

export async function loadWords() {
  if (loaded === kept.words) return;
  const wanted = kept.words;
  words = await ask("/words");
  loaded = wanted;
  const root = document.documentElement;
  Object.assign(root, { lang: words.code, dir: words.direction });
  for (const key of ["out_of_date", "not_drawn"]) root.style.setProperty(`--${key}`, JSON.stringify(say(key)));
  for (const each of document.querySelectorAll("[data-say]")) each.textContent = say(each.dataset.say);
  for (const each of document.querySelectorAll("[data-label]")) each.ariaLabel = say(each.dataset.label);
  for (const each of document.querySelectorAll("[data-title]")) each.title = say(each.dataset.title);
  byId("find").placeholder = say("find");
  byId("words").replaceChildren(...words.spoken.map(([code, name]) => new Option(name, code, false, code === words.code)));
}
