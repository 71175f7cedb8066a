// Follows the server's stream of states, and shows each: the zones, whose turn it is, the log and the menu.

import { showChoice, startChoice } from "./choosing.js";
import { focusNextStep, shrink } from "./pointing.js";
import { openSetup, showSetup } from "./setup.js";
import { ask, live, post, setLanguage } from "./state.js";
import { byId, draw, element, player, playerName, say, sayText } from "./things.js";
import { forgetPieces, refit, showZones, zoomBy } from "./zones.js";

const RETRY = 2000;

let latest = null;
let wordsLoaded = "";
let tableShown = "";
let isConnected = true;
let wasSetupOpened = false;
let logEntries = new Map();
let showing = Promise.resolve();

async function loadWords(version) {
  const wanted = `${live.language} ${version}`;
  if (wanted === wordsLoaded) return;
  const words = (live.words = await ask("words"));
  wordsLoaded = wanted;
  Object.assign(document.documentElement, { lang: words.code, dir: words.direction });
  document.title = byId("title").textContent = words.title;
  for (const each of document.querySelectorAll("[data-say]")) each.textContent = sayText(each.dataset.say);
  for (const each of document.querySelectorAll("[data-label]")) each.ariaLabel = sayText(each.dataset.label);
  const chosen = words.spoken.some(([code]) => code === live.language) ? live.language : words.code;
  for (const select of document.querySelectorAll(".languages")) {
    select.replaceChildren(...words.spoken.map(([code, name]) => new Option(name, code, false, code === chosen)));
  }
  Object.assign(byId("rules"), { hidden: !words.has_rules, href: `rules?${new URLSearchParams({ lang: words.lang })}` });
  showSetup();
}

function ending({ winners, seat, seats, view }) {
  if (!winners.length) return view.scores.length ? say("final_score", { n: view.scores[0] }) : [];
  if (winners.length > 1) return say("winners", { players: winners.map(player) });
  const isAlone = seats.filter((each) => each.player === "person").length === 1;
  return winners[0] === seat && isAlone ? say("you_win") : say("winner", { player: player(winners[0]) });
}

function showPrompt(state) {
  const { view, turn, winners, cover, seat, seats } = state;
  const title = (words) => element("strong", {}, ...words);
  const offer = (words, id, onclick) => byId("actions").append(element("button", { className: "primary", id, onclick }, ...words));
  let parts;
  if (winners) {
    parts = [title(say("game_over")), element("span", { className: "ending" }, ...ending(state))];
    if (state.is_host) offer(say("new_game"), "again", openSetup);
  } else if (Number.isInteger(cover)) {
    parts = [title(say("pass_to", { player: player(cover) }))];
    offer(say("uncover", { player: player(cover) }), "uncover", () => post("uncover"));
  } else if (view.question) {
    const sharesScreen = state.is_host && !state.links.length && seats.filter((each) => each.player === "person").length > 1;
    parts = [title(sharesScreen ? say("turn_of", { player: player(seat) }) : say("your_turn")), ...draw(view.question.prompt)];
  } else {
    parts = [title(turn === null ? say("secret_turn") : say("turn_of", { player: player(turn) }))];
    // The log may be out of sight, on a small screen.
    if (state.log.length) parts.push(element("span", { className: "latest" }, ...draw(state.log.at(-1))));
  }
  byId("prompt").replaceChildren(...parts);
  if (!view.question) focusNextStep();
}

function showLog({ log, log_length: length, seats }) {
  const entries = new Map();
  log.forEach((entry, index) => {
    const key = JSON.stringify([length - log.length + index, entry, seats]);
    entries.set(key, logEntries.get(key) ?? element("li", { className: entry.key }, ...draw(entry)));
  });
  for (const [key, item] of logEntries) {
    if (!entries.has(key)) item.remove();
  }
  // The latest is on top.
  for (const item of entries.values()) {
    if (!item.isConnected) byId("log").prepend(item);
  }
  logEntries = entries;
}

function showTrouble({ errors = [], outdated, broken, is_host: isHost }) {
  const keys = [!isConnected && "disconnected", outdated && "outdated", broken && !isHost && "broken"].filter(Boolean);
  const lines = [...keys.map((key) => element("p", {}, ...say(key))), ...errors.map((error) => element("p", { dir: "ltr" }, error))];
  if (isHost && (outdated || broken)) lines.push(element("button", { onclick: openSetup }, ...say("new_game")));
  byId("trouble").replaceChildren(...lines);
  byId("trouble").hidden = !lines.length;
}

function showMenu({ is_host: isHost, pace, seat = null, seats, links = [], file }) {
  byId("for-pace").hidden = byId("new-game").hidden = !isHost;
  byId("pace").value = pace;
  byId("for-name").hidden = seat === null;
  if (seat !== null && document.activeElement !== byId("name")) byId("name").value = seats[seat].name;
  byId("for-file").hidden = !file;
  byId("file").textContent = file ?? "";
  byId("for-links").hidden = !links.length;
  byId("links").replaceChildren(...links.map(([guest, link]) => {
    const address = element("input", { value: link, readOnly: true, dir: "ltr", onfocus: () => address.select() });
    return element("label", {}, guest === null ? sayText("watchers") : playerName(guest), address);
  }));
}

async function show() {
  await loadWords(latest.version);
  const state = (live.state = latest);
  showTrouble(state);
  showMenu(state);
  byId("undo").disabled = !state.can_undo;
  if (!state.seats && state.is_host && !wasSetupOpened) openSetup();
  wasSetupOpened = true;
  if (!state.view) return;
  const table = JSON.stringify([state.game, state.serial, state.seat, wordsLoaded]);
  if (table !== tableShown) {
    forgetPieces();
    shrink();
    logEntries = new Map();
    byId("log").replaceChildren();
  }
  tableShown = table;
  byId("note").replaceChildren(...(state.view.note ? draw(state.view.note) : []));
  const settle = showZones();
  startChoice();
  showChoice();
  showPrompt(state);
  showLog(state);
  settle();
}

// One at a time, since the words may have to be fetched first.
function showSoon() {
  showing = showing.then(show).catch(reportError);
}

function connect() {
  const events = new EventSource("events");
  events.onmessage = (event) => {
    latest = JSON.parse(event.data);
    isConnected = true;
    showSoon();
  };
  events.onerror = () => {
    isConnected = false;
    wasSetupOpened = false;
    if (live.words) showTrouble(live.state);
    // The browser itself tries again, unless the server refused.
    if (events.readyState === EventSource.CLOSED) setTimeout(connect, RETRY);
  };
}

for (const select of document.querySelectorAll(".languages")) {
  select.onchange = () => {
    setLanguage(select.value);
    showSoon();
  };
}
byId("undo").onclick = () => post("undo", { serial: live.state.serial });
byId("pace").onchange = () => post("pace", { seconds: Number(byId("pace").value) });
byId("name").onchange = () => post("name", { name: byId("name").value });
byId("open-menu").onclick = () => byId("menu").showModal();
byId("close-menu").onclick = () => byId("menu").close();
byId("new-game").onclick = () => {
  byId("menu").close();
  openSetup();
};
byId("zoom-in").onclick = () => zoomBy(1.5);
byId("zoom-out").onclick = () => zoomBy(1 / 1.5);
addEventListener("resize", refit);
connect();
