// Lays the zones out: the shared ones in the middle, each rival's under their name, and the viewer's own below.

import { live } from "./state.js";
import { byId, draw, element, number, pieceElement, playerName, sayText } from "./things.js";

// Pixels for a millimetre: the most that is tried for the middle of the table, and the least.
const LARGEST = 3.4;
const SMALLEST = 0.85;
const BOARD_MARGIN = 4;

// Pieces are kept from one state to the next, by zone and look. One that is not found has just been moved there.
let kept = new Map();
let next = new Map();
let arrivals = [];
let scale = LARGEST;
let zoom = 1;

export function forgetPieces() {
  kept = new Map();
  scale = LARGEST;
}

export function clearMarks() {
  for (const each of document.querySelectorAll(".moved")) each.classList.remove("moved");
}

function keptPiece(place, piece) {
  const look = JSON.stringify([place, { ...piece, key: undefined }]);
  let copy = 0;
  while (next.has(`${look}${copy}`)) copy += 1;
  let made = kept.get(`${look}${copy}`);
  if (!made) {
    made = pieceElement(piece);
    made.piece = piece;
    if (kept.size && piece.item !== undefined) arrivals.push(made);
  }
  next.set(`${look}${copy}`, made);
  if (piece.key) made.dataset.piece = piece.key;
  else delete made.dataset.piece;
  return made;
}

export function rowElement(row, drawPiece) {
  const label = row.label === undefined ? [] : [element("small", {}, ...draw(row.label))];
  return element("div", { className: "row" }, ...label, ...row.things.flatMap((thing) => draw(thing, drawPiece)));
}

function zoneElement(zone) {
  // A phrase's values may change while it stays the same zone.
  const place = [zone.name.key ?? zone.name, zone.seat];
  const drawPiece = (piece) => keptPiece(place, piece);
  if (zone.board) return boardElement(zone, drawPiece);
  const rows = (zone.rows ?? []).filter((row) => row.things.length || row.label === undefined).map((row) => rowElement(row, drawPiece));
  const made = element("section", { className: "zone" }, element("h3", {}, ...draw(zone.name)), ...rows);
  made.classList.toggle("empty", !zone.rows?.some((row) => row.things.length));
  made.classList.toggle("wide", zone.rows?.some((row) => row.things.length > 8) ?? false);
  return made;
}

// Boards.

export function boxOf(points) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return { left, top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
}

function cornersOf({ component, x = 0, y = 0, turn = 0, scale: shrink = 1 }) {
  const [width, height] = live.words.components[component].size.map((side) => (side * shrink) / 2);
  const reach = Math.max(width, height);
  const [across, down] = turn % 180 ? [reach, reach] : [width, height];
  return [[x - across, y - down], [x + across, y + down]];
}

// Put something on a board, with its middle at a point in millimetres.
export function layOn(board, made, x, y, shrink = 1) {
  const { left, top, width, height } = board.box;
  Object.assign(made.style, { left: `${(100 * (x - left)) / width}%`, top: `${(100 * (y - top)) / height}%` });
  made.style.setProperty("--shrink", shrink);
  board.append(made);
}

function cellElement(board, key, corners) {
  const box = boxOf(corners);
  const made = element("span", { className: "cell" }, element("i"), element("span", { className: "worth" }));
  const outline = corners.map(([x, y]) => `${(100 * (x - box.left)) / box.width}% ${(100 * (y - box.top)) / box.height}%`);
  made.style.setProperty("--outline", `polygon(${outline})`);
  made.style.setProperty("--width", box.width);
  made.style.setProperty("--height", box.height);
  made.dataset.cell = key;
  made.middle = [box.left + box.width / 2, box.top + box.height / 2];
  layOn(board, made, ...made.middle);
}

function boardElement(zone, drawPiece) {
  const { pieces, cells, labels } = zone.board;
  const points = [...pieces.flatMap(cornersOf), ...Object.values(cells).flat()];
  for (const { x, y, size } of labels) points.push([x - size, y - size], [x + size, y + size]);
  const { left, top, width, height } = boxOf(points.length ? points : [[0, 0], [40, 40]]);
  const board = element("div", { className: "board", dir: "ltr", role: "group" });
  board.ariaLabel = element("span", {}, ...draw(zone.name)).textContent;
  board.box = { left: left - BOARD_MARGIN, top: top - BOARD_MARGIN, width: width + 2 * BOARD_MARGIN, height: height + 2 * BOARD_MARGIN };
  board.style.setProperty("--width", board.box.width);
  board.style.setProperty("--height", board.box.height);
  for (const piece of pieces) layOn(board, drawPiece(piece), piece.x ?? 0, piece.y ?? 0, piece.scale);
  for (const { thing, x, y } of labels) layOn(board, element("span", { className: "counter" }, ...draw(thing)), x, y);
  for (const [key, corners] of Object.entries(cells)) cellElement(board, key, corners);
  return board;
}

// Seats.

function seatElement(seat, zones) {
  const { view, turn, winners, seat: viewer } = live.state;
  const marker = view.markers[seat] ? pieceElement(view.markers[seat]) : element("span", { className: "disc" }, number(seat + 1));
  const you = seat === viewer ? [" ", element("small", {}, `(${sayText("you")})`)] : [];
  const name = element("span", { className: "who" }, element("bdi", {}, playerName(seat)), ...you);
  const score = element("b", { className: "score" }, ...(seat < view.scores.length ? draw(view.scores[seat]) : []));
  const made = element("section", { className: "seat" }, element("h2", {}, marker, name, score), element("div", {}, ...zones));
  made.classList.toggle("winner", winners?.includes(seat) ?? false);
  if (seat === turn) made.ariaCurrent = "true";
  return made;
}

export function showZones() {
  const { view, seats, seat: viewer } = live.state;
  const before = placesOfPieces();
  const scrolled = [byId("boards").scrollLeft, byId("boards").scrollTop];
  next = new Map();
  arrivals = [];
  const zonesOf = (seat) => view.zones.filter((zone) => zone.seat === seat).map(zoneElement);
  let middle = zonesOf(undefined);
  let own = viewer === null ? [] : zonesOf(viewer);
  // A game with nothing in the middle has room there for the viewer's own pieces.
  if (!middle.length) [middle, own] = [own, []];
  byId("boards").replaceChildren(...middle.filter((zone) => zone.box));
  byId("shared").replaceChildren(...middle.filter((zone) => !zone.box));
  byId("seats").replaceChildren(...seats.map((_, seat) => seatElement(seat, seat === viewer ? [] : zonesOf(seat))));
  byId("own").replaceChildren(...own);
  const hasBoard = byId("boards").childElementCount > 0;
  byId("middle").classList.toggle("has-board", hasBoard);
  byId("zoom").hidden = !hasBoard;
  kept = next;
  // Called once the rest of the page has its size.
  return () => {
    fit();
    byId("boards").scrollTo(...scrolled);
    showArrivals(before);
  };
}

// Makes the middle of the table as large as fits. It only shrinks within a game, so that pieces stay put.
function fit() {
  const [middle, boards] = [byId("middle"), byId("boards")];
  const overflows = () => middle.scrollHeight > middle.clientHeight + 1 || middle.scrollWidth > middle.clientWidth + 1;
  middle.style.setProperty("--mm", scale);
  while (!boards.childElementCount && overflows() && scale > SMALLEST) {
    scale *= 0.93;
    middle.style.setProperty("--mm", scale);
  }
  boards.style.overflow = zoom > 1 ? "auto" : "hidden";
  const room = [boards.offsetWidth / boards.childElementCount - 4, boards.offsetHeight - 4];
  for (const board of boards.children) {
    board.style.setProperty("--mm", zoom * Math.min(room[0] / board.box.width, room[1] / board.box.height, LARGEST));
  }
}

// The buttons below may take more room in one step of a move than in another.
new ResizeObserver(() => requestAnimationFrame(fit)).observe(byId("middle"));

export function refit() {
  scale = LARGEST;
  fit();
}

export function zoomBy(factor) {
  const boards = byId("boards");
  const across = (boards.scrollLeft + boards.clientWidth / 2) / boards.scrollWidth;
  const down = (boards.scrollTop + boards.clientHeight / 2) / boards.scrollHeight;
  zoom = Math.min(Math.max(zoom * factor, 1), 6);
  fit();
  boards.scrollTo(across * boards.scrollWidth - boards.clientWidth / 2, down * boards.scrollHeight - boards.clientHeight / 2);
}

// A piece that has moved slides from where it was, and stays marked until the viewer's next move.

const identity = ({ component, item, value }) => JSON.stringify([component, item, value]);

function placesOfPieces() {
  return [...kept.values()].filter((made) => !made.closest(".board") || made.piece.scale).map((made) => [made, made.getBoundingClientRect()]);
}

function showArrivals(before) {
  const left = before.filter(([made]) => !made.isConnected);
  for (const made of arrivals) {
    made.classList.add("moved");
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) continue;
    const index = left.findIndex(([other]) => identity(other.piece) === identity(made.piece));
    let from = { opacity: 0, transform: "scale(1.5)" };
    if (index >= 0) {
      const [was, now] = [left.splice(index, 1)[0][1], made.getBoundingClientRect()];
      from = { transform: `translate(${was.x - now.x}px, ${was.y - now.y}px)` };
    }
    made.animate([{ ...from, offset: 0 }], { duration: 280, easing: "ease-out" });
  }
}
