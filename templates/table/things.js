// Draws whatever a view can hold: pieces, phrases, counters, words and numbers. Text is never parsed as HTML.

import { live } from "./state.js";

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const own = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);
const word = (text) => own(live.words.words, text) ?? text;

export const number = (value) => String(Math.round(value * 100) / 100).replace(/\d/g, (digit) => [...live.words.digits][digit]);
export const hasPhrase = (key) => key in live.words.phrases;

// A phrase as nodes and texts, with its values in its braces.
export function say(key, values = {}) {
  const parts = live.words.phrases[key].split(/\{(\w+)\}/);
  return parts.flatMap((part, index) => (index % 2 ? draw(values[part]) : [part]));
}

export const sayText = (key, values) => element("span", {}, ...say(key, values)).textContent;
export const player = (seat) => ({ type: "player", seat });

export function playerName(seat) {
  const { name, player: kind } = live.state.seats[seat];
  return name || sayText(kind === "person" ? "player_n" : "bot_n", { n: seat + 1 });
}

export const sizeOf = (piece) => live.words.components[piece.component]?.size ?? [20, 20];

export function faceAddress({ component, item, value }) {
  const query = new URLSearchParams({ component, lang: live.words.lang, version: live.state.version });
  if (item !== undefined) query.set("item", item);
  if (value !== undefined) query.set("value", value);
  return `face?${query}`;
}

export function pieceName({ component, item, value }) {
  const { title = component, names = {} } = live.words.components[component] ?? {};
  if (item === undefined) return `${title}, ${sayText("face_down")}`;
  return `${title}: ${value === undefined ? own(names, item) || item : word(String(value))}`;
}

// Its size is in millimetres, and the style sheet says how large a millimetre is in each place.
export function pieceElement(piece) {
  const [width, height] = sizeOf(piece);
  const picture = element("img", { src: faceAddress(piece), alt: pieceName(piece), draggable: false });
  const made = element("span", { className: "piece" }, picture);
  made.style.setProperty("--width", width);
  made.style.setProperty("--height", height);
  made.classList.toggle("down", piece.item === undefined);
  if (piece.turn) picture.style.rotate = `${piece.turn}deg`;
  if (piece.count) {
    made.classList.toggle("pile", piece.count > 1);
    made.append(element("b", { className: "count" }, number(piece.count)));
  }
  return made;
}

function wordElement(text) {
  const made = element("bdi", { className: "word" }, word(text));
  if (live.words.icons.includes(text)) {
    const src = `icon?${new URLSearchParams({ word: text, version: live.state.version })}`;
    made.prepend(element("img", { className: "icon", src, alt: "" }));
  }
  return made;
}

// `drawPiece` lets a zone keep its pieces from one state to the next.
export function draw(thing, drawPiece = pieceElement) {
  const inner = (part) => draw(part, drawPiece);
  if (Array.isArray(thing)) return [element("span", { className: "things" }, ...thing.flatMap(inner))];
  if (typeof thing === "number") return [element("bdi", {}, number(thing))];
  if (typeof thing === "string") return [wordElement(thing)];
  if (thing.type === "piece") return [drawPiece(thing)];
  if (thing.type === "player") return [element("bdi", { className: "name" }, playerName(thing.seat))];
  if (thing.type === "phrase") return [element("span", {}, ...say(thing.key, thing.values))];
  const counter = element("span", { className: "counter" }, ...inner(thing.name), " ", element("b", {}, ...inner(thing.value)));
  counter.classList.toggle("none", thing.value === 0);
  counter.title = counter.textContent;
  return [counter];
}
