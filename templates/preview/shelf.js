// The shelf: the bundled games, and the designs that were imported.

import { byId, element } from "./elements.js";
import { announce, ask, kept, live, order } from "./state.js";
import { say } from "./words.js";

let shown = null;

function card({ name, title, tagline, facts, cover, folder }) {
  const open = element("button", { className: "game", onclick: () => announce("open-game", name) },
    cover ? element("img", { src: cover, alt: "" }) : "",
    element("strong", { dir: "auto" }, title),
    folder ? element("code", { dir: "ltr" }, folder) : element("span", { dir: "auto" }, tagline),
    element("small", {}, facts.join(say("between"))));
  if (!folder) return element("li", {}, open);
  const label = `${say("forget")}: ${title}`;
  const forget = element("button", { className: "forget", ariaLabel: label, title: say("forget_help"), onclick: () => order("/forget", { game: name }) }, "×");
  return element("li", { className: "imported" }, open, forget);
}

export async function updateShelf() {
  const wanted = JSON.stringify([kept.words, live.connection, live.state.games]);
  if (shown === wanted) return;
  const { games } = await ask("/shelf");
  shown = wanted;
  byId("games").replaceChildren(...games.map(card));
}
