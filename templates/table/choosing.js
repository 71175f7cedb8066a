// A move in steps: its pieces and cells in any order, and then its turn or its words.

import { live, post } from "./state.js";
import { byId, draw, element, pieceElement, say, sayText } from "./things.js";
import { clearMarks, layOn, rowElement } from "./zones.js";

// With more buttons than this, those that begin alike become one.
const MOST_BUTTONS = 8;
const MOST_AFTER_A_WORD = 20;

let asked = null;
let options = [];
let picked = { pieces: [], cells: [], words: [] };
// Among the options that differ only in their turn, the one on show.
let turnShown = 0;
let isSent = false;

export const isChoosing = () => options.length > 0 && !isSent;

export function startChoice() {
  const { view, serial, own_choices: ownChoices, seat } = live.state;
  const name = view.question && JSON.stringify([serial, ownChoices, seat]);
  if (name === asked) return;
  asked = name;
  isSent = false;
  options = (view.question?.options ?? []).map((option, index) => ({ pieces: [], cells: [], words: [], ...option, index }));
  picked = { pieces: [], cells: [], words: [] };
}

export function startAgain() {
  picked = { pieces: [], cells: [], words: [] };
  showChoice();
}

async function take(option) {
  if (isSent) return;
  isSent = true;
  clearMarks();
  showChoice();
  const [name, { serial, own_choices: ownChoices }] = [asked, live.state];
  const isTaken = await post("choose", { serial, own_choices: ownChoices, index: option.index });
  if (!isTaken && name === asked) {
    isSent = false;
    startAgain();
  }
}

const hasBegun = () => Object.values(picked).some((steps) => steps.length);
const wordKey = (word) => JSON.stringify(word);

// Phones from before 2024 lack Map.groupBy.
function groupBy(list, keyOf) {
  const groups = new Map();
  for (const each of list) {
    const key = keyOf(each);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(each);
  }
  return groups;
}

function matching({ pieces, cells, words }) {
  return options.filter((option) =>
    pieces.every((key, index) => option.pieces[index] === key) &&
    cells.every((key, index) => option.cells[index] === key) &&
    words.every((key, index) => wordKey(option.words[index]) === key));
}

// The piece that every option with a cell lays, if there is just one. It needs no click.
function onlyPiece() {
  const laying = options.filter((option) => option.pieces.length);
  const isOne = laying.every((option) => option.cells.length && option.pieces.length === 1 && option.pieces[0] === laying[0].pieces[0]);
  return laying.length && isOne ? laying[0].pieces[0] : null;
}

function isComplete(option, steps = picked) {
  const hasPieces = option.pieces.length === steps.pieces.length;
  return hasPieces && option.cells.length === steps.cells.length;
}

function pick(kind, key) {
  turnShown = 0;
  const steps = { ...picked, [kind]: [...picked[kind], key] };
  if (!matching(steps).length) {
    // Another of the same kind replaces the one that was picked, and the same one lets it go.
    steps.words = [];
    steps[kind] = picked[kind].includes(key) ? [] : [key];
    if (kind === "pieces" || !matching(steps).length) steps[kind === "pieces" ? "cells" : "pieces"] = [];
  }
  if (steps.cells.length && !steps.pieces.length && onlyPiece()) steps.pieces = [onlyPiece()];
  picked = steps;
  const left = matching(picked);
  // A click on a piece must not do what its words have not yet said, such as reserve in place of buy.
  const [first] = left;
  const isClear = first.words.length <= picked.words.length || first.button || first.cells.length;
  if (picked[kind].length && left.length === 1 && isComplete(first) && isClear) take(first);
  else showChoice();
}

function button(content, onclick, className = "") {
  return element("button", { className, onclick }, ...content);
}

function wordButtons(ready) {
  const depth = picked.words.length;
  const whole = (option) => button(option.words.length ? draw(option.words.slice(Math.min(depth, option.words.length - 1))) : say("yes"), () => take(option), "option");
  if (ready.length <= (depth ? MOST_AFTER_A_WORD : MOST_BUTTONS)) return ready.map(whole);
  const groups = groupBy(ready, (option) => wordKey(option.words[depth]));
  return [...groups].flatMap(([key, group]) => {
    if (group.length === 1 || key === undefined) return group.map(whole);
    return [groupButton(group[0].words.slice(0, depth + 1), "option")];
  });
}

function groupButton(words, className) {
  const open = () => {
    picked = { ...picked, words: words.map(wordKey) };
    showChoice();
  };
  return button([...draw(words), " …"], open, className);
}

// For options such as ("buy", card). Each lights up just the pieces that it can be done with.
function actionButtons(left) {
  if (hasBegun()) return [];
  const withPieces = left.filter((option) => option.pieces.length && !option.cells.length && typeof option.words[0] === "string");
  const actions = [...new Set(withPieces.map((option) => option.words[0]))];
  return actions.length > MOST_BUTTONS ? [] : actions.map((action) => groupButton([action], "action"));
}

// The piece of an option, where it would lie.
function showGhost(option) {
  document.querySelector(".ghost")?.remove();
  const source = option && document.querySelector(`[data-piece="${CSS.escape(option.pieces[0] ?? "")}"]`);
  const cell = source && document.querySelector(`[data-cell="${CSS.escape(option.cells[0] ?? "")}"]`);
  if (!cell || option.turn === undefined) return;
  const ghost = pieceElement({ ...source.piece, turn: option.turn, count: 0 });
  ghost.classList.add("ghost");
  layOn(cell.parentNode, ghost, ...(option.at ?? cell.middle));
}

function turnButtons(ready) {
  const shown = () => ready[turnShown % ready.length];
  const rotate = () => {
    turnShown += 1;
    showGhost(shown());
  };
  showGhost(shown());
  document.querySelector(`[data-cell="${CSS.escape(shown().cells[0])}"]`).onclick = rotate;
  return [button(["↻ ", ...say("rotate")], rotate, "rotate"), button(say("place"), () => take(shown()), "primary place")];
}

// Lights up what can be clicked next. What could be clicked in place of an earlier step stays clickable.
function markTargets(kind, attribute, left) {
  const nextKeys = groupBy(left, (option) => option[kind][picked[kind].length]);
  const others = kind === "pieces" ? options : matching({ ...picked, cells: [] });
  const firstKeys = new Set(isChoosing() ? others.map((option) => option[kind][0]) : []);
  const hasPiece = picked.pieces.length > 0 || onlyPiece() !== null || !options.some((option) => option.pieces.length);
  for (const each of document.querySelectorAll(`[data-${attribute}], .${attribute}[role=button]`)) {
    const key = each.dataset[attribute];
    const here = key === undefined ? undefined : nextKeys.get(key);
    const isPicked = isChoosing() && picked[kind].includes(key);
    const isOpen = key !== undefined && (Boolean(here) || isPicked || firstKeys.has(key));
    each.classList.toggle("target", Boolean(here));
    each.classList.toggle("picked", isPicked);
    each.role = isOpen ? "button" : null;
    each.ariaPressed = isOpen ? String(isPicked) : null;
    each.onclick = isOpen ? () => pick(kind, key) : null;
    if (isOpen) each.tabIndex = 0;
    else each.removeAttribute("tabindex");
    if (kind === "cells") describeCell(each, key, hasPiece ? here : undefined);
  }
  return [...nextKeys.keys()].some((key) => key !== undefined);
}

function describeCell(cell, key, here) {
  const sameWords = here?.every((option) => wordKey(option.words) === wordKey(here[0].words));
  const worth = cell.querySelector(".worth");
  worth.replaceChildren(...(sameWords && here[0].words.length ? draw(here[0].words) : []));
  cell.ariaLabel = `${sayText("cell", { name: key.split(":").pop() })} ${worth.textContent}`;
  cell.classList.toggle("next", Boolean(here));
  cell.onpointerenter = cell.onfocus = here ? () => showGhost(here[0]) : null;
  cell.onpointerleave = cell.onblur = here ? () => showGhost(null) : null;
}

function aboutElement(rows) {
  const shown = rows.map((row) => rowElement(row));
  if (rows.length === 1 && rows[0].things.length < 4) return element("div", { className: "about" }, ...shown);
  return element("details", { className: "about" }, element("summary", {}, ...say("details")), ...shown);
}

function trayElement(pieces) {
  const drawPiece = (piece) => {
    const made = Object.assign(pieceElement(piece), { piece });
    made.dataset.piece = piece.key;
    return made;
  };
  return element("div", { className: "tray" }, rowElement({ things: pieces }, drawPiece));
}

export function showChoice() {
  const { question } = live.state.view;
  const actions = byId("actions");
  const left = isChoosing() ? matching(picked) : [];
  showGhost(null);
  actions.replaceChildren(...(question?.tray.length ? [trayElement(question.tray)] : []));
  const wantsPiece = markTargets("pieces", "piece", left);
  const wantsCell = markTargets("cells", "cell", left);
  document.body.classList.toggle("choosing", isChoosing());
  if (!isChoosing()) return;

  const ready = left.filter((option) => isComplete(option) || option.button);
  const differInTurn = ready.length > 1 && ready.every((option) => option.turn !== undefined && wordKey(option.words) === wordKey(ready[0].words));
  const buttons = differInTurn ? turnButtons(ready) : [...actionButtons(left), ...wordButtons(ready)];
  if (!ready.some((option) => option.button) && (wantsPiece || wantsCell)) {
    const hint = wantsPiece && !onlyPiece() ? "pick_piece" : "pick_cell";
    actions.append(element("span", { className: "hint" }, ...say(hint)));
  }
  if (hasBegun()) buttons.push(button(say("back"), startAgain, "back"));
  if (picked.words.length) actions.prepend(element("b", {}, ...draw(left[0].words.slice(0, picked.words.length))));
  actions.append(...buttons, ...(question.about.length ? [aboutElement(question.about)] : []));
  dispatchEvent(new Event("step"));
}
