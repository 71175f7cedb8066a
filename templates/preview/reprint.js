// The pieces that are ticked for a reprint, and the panel that lists them.

import { download } from "./downloads.js";
import { byId, element, fill } from "./elements.js";
import { rowOf } from "./following.js";
import { announce, ask, keep, kept, reading } from "./state.js";
import { number, say } from "./words.js";

const MOST_LISTED = 60;
// The address of each ticked piece's picture, for one reading in one language.
let pictures = { stamp: null, byPiece: new Map() };
let lastBox = null;

const isSame = (one, other) => one[0] === other[0] && one[1] === other[1];

function setPicks(picks) {
  kept.picks = picks;
  keep();
  showReprint();
  announce("picked");
}

function tick(piece, isTicked) {
  const others = kept.picks.filter((pick) => !isSame(pick, piece));
  setPicks(isTicked ? [...others, piece] : others);
}

export function pickBox(name, id) {
  const piece = [name, id];
  const onkeydown = ({ key, target }) => {
    if (key !== "Enter") return;
    if (!kept.picks.length) tick(piece, true);
    lastBox = target;
    // Later, or this key press would press the button too.
    setTimeout(() => byId("download-picks").focus());
  };
  return element("input", {
    type: "checkbox", className: "pick", ariaLabel: `${say("reprint")}: ${name}, #${id}`, title: say("reprint"), piece,
    checked: kept.picks.some((pick) => isSame(pick, piece)), onchange: ({ target }) => tick(piece, target.checked), onkeydown,
  });
}

export async function updateReprint() {
  const stamp = `${kept.game} ${reading()} ${kept.lang}`;
  if (pictures.stamp !== stamp) pictures = { stamp, byPiece: new Map() };
  for (const [name, id] of kept.picks.slice(-MOST_LISTED)) {
    const row = rowOf(name, id);
    if (!row || pictures.byPiece.has(`${name}:${id}`)) continue;
    const { tiles } = await ask("/tiles", { tab: "pieces", lang: kept.lang, name, places: row.place });
    pictures.byPiece.set(`${name}:${id}`, tiles?.[row.place]?.pictures[0].src);
  }
}

function listed({ name, id, title, copies, src }) {
  const remove = element("button", { className: "quiet", ariaLabel: `${say("remove")}: ${title} #${id}`, onclick: () => tick([name, id], false) }, "×");
  return element("li", {},
    src ? element("img", { src, alt: "" }) : "",
    element("span", {}, element("bdi", {}, title), " ", element("bdi", { dir: "ltr" }, `#${id}`)),
    element("b", {}, `× ${number(copies)}`), remove);
}

export function showReprint() {
  // Numbered copies of one piece have a box each.
  for (const box of document.querySelectorAll(".pick")) box.checked = kept.picks.some((pick) => isSame(pick, box.piece));
  byId("picks").hidden = !kept.picks.length || kept.screen !== "game" || kept.tab !== "pieces";
  const pieces = kept.picks.map(([name, id]) => {
    const { titles = {}, copies = 1 } = rowOf(name, id) ?? {};
    return { name, id, title: titles[kept.lang] ?? name, copies, src: pictures.byPiece.get(`${name}:${id}`) };
  });
  byId("pick-count").textContent = number(pieces.reduce((sum, { copies }) => sum + copies, 0));
  const newestFirst = pieces.slice(-MOST_LISTED).reverse();
  const more = pieces.length > MOST_LISTED ? [element("li", {}, `${say("more")} ${number(pieces.length - MOST_LISTED)}`)] : [];
  fill(byId("pick-list"), [newestFirst, pieces.length], () => [...newestFirst.map(listed), ...more]);
}

byId("download-picks").onclick = () => download({ only: kept.picks });
byId("clear-picks").onclick = () => setPicks([]);
byId("picks").onkeydown = ({ key }) => {
  if (key === "Escape") (lastBox?.isConnected ? lastBox : byId("pieces")).focus();
};
