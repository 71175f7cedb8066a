// The large picture of a piece, by mouse, touch or focus, and moving among the choices by keyboard.

import { startAgain } from "./choosing.js";
import { byId } from "./things.js";

const HOVER_DELAY = 350;
const HOLD_DELAY = 400;
// In millimetres. A wider piece on a board is part of the ground, which the zoom buttons enlarge.
const BOARD_WIDTH = 100;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

let timer = 0;
let wasHeld = false;
let usesKeys = false;

function enlarge(piece) {
  const box = piece.getBoundingClientRect();
  const isBoard = piece.closest(".board") && piece.style.getPropertyValue("--width") > BOARD_WIDTH;
  if (!piece.isConnected || isBoard) return;
  const large = Object.assign(byId("large"), { src: piece.firstChild.src, hidden: false });
  large.style.rotate = piece.firstChild.style.rotate;
  // On the side where it hides neither the piece nor the finger.
  large.classList.toggle("left", box.x + box.width / 2 > innerWidth / 2);
  large.classList.toggle("low", box.y + box.height / 2 < innerHeight / 2);
}

export function shrink() {
  clearTimeout(timer);
  byId("large").hidden = true;
}

function enlargeSoon(event, delay, then = () => {}) {
  shrink();
  const piece = event.target.closest?.(".piece:not(.ghost)");
  if (!piece) return;
  timer = setTimeout(() => {
    enlarge(piece);
    then();
  }, delay);
}

addEventListener("pointerover", (event) => event.pointerType === "mouse" && enlargeSoon(event, HOVER_DELAY));
addEventListener("focusin", (event) => usesKeys && enlargeSoon(event, HOVER_DELAY));
addEventListener("pointercancel", shrink);
addEventListener("pointerup", () => clearTimeout(timer));
addEventListener("contextmenu", (event) => event.pointerType === "touch" && event.target.closest(".piece") && event.preventDefault());
addEventListener("pointerdown", (event) => {
  usesKeys = false;
  // A touch that puts the large picture away is no move, and nor is the one that brought it up.
  wasHeld = event.pointerType !== "mouse" && !byId("large").hidden;
  if (event.pointerType === "mouse" || wasHeld) shrink();
  else enlargeSoon(event, HOLD_DELAY, () => (wasHeld = true));
});
addEventListener("click", (event) => {
  const piece = event.target.closest(".piece");
  if (wasHeld) event.stopPropagation();
  else if (piece && !piece.closest("[role=button], button")) enlarge(piece);
  wasHeld = false;
}, { capture: true });

const choices = () => [...document.querySelectorAll("[role=button], #actions button")];

function middleOf(each) {
  const { x, y, width, height } = each.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

function moveFocus([right, down]) {
  if (!choices().includes(document.activeElement)) return focusNextStep();
  const [x, y] = middleOf(document.activeElement);
  let [nearest, least] = [null, Infinity];
  for (const each of choices()) {
    const [otherX, otherY] = middleOf(each);
    const ahead = (otherX - x) * right + (otherY - y) * down;
    const aside = Math.abs((otherX - x) * down + (otherY - y) * right);
    if (ahead > 2 && ahead + 2 * aside < least) [nearest, least] = [each, ahead + 2 * aside];
  }
  nearest?.focus();
}

export function focusNextStep() {
  if (!usesKeys || document.querySelector("dialog[open]")) return;
  const selectors = [".cell.next", "#actions .rotate", ".piece.target", "#actions button"];
  selectors.map((selector) => document.querySelector(selector)).find(Boolean)?.focus();
}

addEventListener("step", focusNextStep);
addEventListener("keydown", (event) => {
  usesKeys = true;
  wasHeld = false;
  if (event.target.closest("dialog, #log") || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key in ARROWS && choices().length) {
    moveFocus(ARROWS[event.key]);
  } else if (["Enter", " "].includes(event.key) && event.target.matches("span[role=button]")) {
    event.target.click();
  } else if (event.key === "Escape") {
    shrink();
    if (document.body.classList.contains("choosing")) startAgain();
  } else {
    return;
  }
  event.preventDefault();
});
