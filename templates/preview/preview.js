// Keeps the page in step with the design, and with what the person does.

import { dismissDownload, showDownloads } from "./downloads.js";
import { byId, fill } from "./elements.js";
import "./focus.js";
import { followPieces } from "./following.js";
import { isImporting, showImport } from "./importing.js";
import { showLarge, updateLarge } from "./large.js";
import { isChoosing, showChoices, showSummary } from "./make.js";
import { showReprint, updateReprint } from "./reprint.js";
import { updateShelf } from "./shelf.js";
import { Unreachable, addressed, ask, forOneGame, keep, kept, live } from "./state.js";
import { findings, forgetFindings, levels, met, showFindings, updateReview } from "./trouble.js";
import { SCALES, edition, forgetViews, galleries, keepingPlace, notePlace, seek, updateGalleries, views } from "./views.js";
import { loadWords, say } from "./words.js";

const TABS = [...document.querySelectorAll("[role=tabpanel]")].map((panel) => panel.id);
let events = null;
let sought = null;
let busy = false;
let again = false;

// One round of requests at a time. Whatever happens meanwhile is picked up by the next round.
async function update() {
  again = true;
  if (busy) return;
  busy = true;
  try {
    while (again && !live.stopped) {
      again = false;
      await loadWords();
      show();
      if (kept.screen === "shelf" && live.state.shelf) await updateShelf();
      else if (live.state.version) {
        await followPieces();
        await updateLarge();
        await updateReprint();
        if (kept.tab in SCALES && await updateGalleries(met)) again = true;
        await updateReview();
      }
      show();
    }
  } catch (error) {
    // The preview has stopped, which the page says.
    if (!(error instanceof Unreachable)) throw error;
  } finally {
    busy = false;
  }
}

// All that needs no request.
function show() {
  const { state, stopped } = live;
  const outsideGame = kept.screen !== "game";
  const title = outsideGame ? "printkit" : state.titles?.[kept.lang] ?? state.title ?? "printkit";
  byId("title").textContent = title;
  Object.assign(byId("play"), { hidden: outsideGame || !state.playable, href: `/table/${state.shelf ? state.game : "game"}/` });
  document.title = outsideGame ? title : `${title} – printkit`;
  Object.assign(byId("status"), {
    textContent: say(stopped ? "stopped" : live.connection ? "live" : "connecting"),
    className: stopped ? "error" : live.connection ? "good" : "",
  });
  fill(byId("language"), state.languages, () => state.languages.map(([code, name]) => new Option(name, code)));
  byId("language").value = kept.lang;

  const current = stopped || state.errors.length || isChoosing() ? null : edition();
  const found = findings();
  const levelOf = levels(found);
  for (const gallery of galleries().values()) gallery.mark(current, levelOf, sought);
  showChoices();
  showSummary(views.make.overview, views.make.edition === current);
  showFindings(found);
  showLarge(found, current);
  showDownloads();
  showReprint();
  if (kept.screen === "import") showImport();
}

// Which parts of the page are there.
function showFrame() {
  const { tab, screen } = kept;
  const outsideGame = screen !== "game";
  const hidden = {
    "shelf": screen !== "shelf",
    "importing": screen !== "import",
    "resume-import": !isImporting(),
    "to-shelf": screen === "shelf" || !live.state.shelf,
    "tabs": outsideGame,
    "tools": outsideGame || tab === "make" || tab === "findings",
    "find": tab !== "pieces",
    "for-zoom": !(tab in SCALES),
    "for-language": live.state.languages.length < 2,
    "stopped": !live.stopped,
  };
  for (const [id, is] of Object.entries(hidden)) byId(id).hidden = is;
  for (const label of document.querySelectorAll(".for-lines")) label.hidden = tab !== "pieces" && tab !== "sheets";
  document.querySelector("main").hidden = outsideGame;
  for (const each of TABS) {
    byId(each).hidden = each !== tab;
    Object.assign(byId(`tab-${each}`), { tabIndex: each === tab ? 0 : -1, ariaSelected: each === tab });
  }
  if (byId("find").value !== kept.find) byId("find").value = kept.find;
}

function change(settings = {}) {
  if ("words" in settings || "tab" in settings) dismissDownload();
  keepingPlace(() => {
    Object.assign(kept, settings);
    showFrame();
    show();
  });
  keep();
  update();
}

function hear(state) {
  const settings = { screen: state.game ? "game" : "shelf" };
  if (!state.game && addressed().has("import") && isImporting()) settings.screen = "import";
  if (kept.screen === "game" && !state.game) dismissDownload();
  if (kept.screen !== "import") delete kept.places.import;
  const codes = state.languages.map(([code]) => code);
  const spoken = document.documentElement.lang;
  if (state.game && state.game !== kept.game) {
    notePlace();
    Object.assign(settings, forOneGame(), { game: state.game });
    const wishes = [addressed().get("lang"), state.lang, state.shelf && spoken];
    settings.lang = wishes.find((code) => codes.includes(code)) ?? codes[0] ?? "";
    forgetViews();
    forgetFindings();
  }
  if (codes.length && !codes.includes(settings.lang ?? kept.lang)) settings.lang = codes[0];
  if (state.version !== live.state.version) sought = null;
  live.state = state;
  change(settings);
}

// A browser allows only six connections to one server, so a hidden page gives its own up.
function listen() {
  events?.close();
  if (document.hidden) return;
  events = new EventSource(`/events?${new URLSearchParams({ game: addressed().get("game") ?? "" })}`);
  events.onopen = () => {
    live.connection += 1;
    live.stopped = false;
  };
  events.onerror = () => {
    if (live.stopped) return;
    live.stopped = true;
    change();
  };
  events.onmessage = ({ data }) => hear(JSON.parse(data));
}

function followAddress() {
  if (TABS.includes(addressed().get("tab"))) kept.tab = addressed().get("tab");
  kept.lang = addressed().get("lang") ?? kept.lang;
  listen();
}

// Leaves a step in the browser's history.
function go(address) {
  history.pushState(null, "", `#${new URLSearchParams(address)}`);
  followAddress();
}

const showTab = (tab) => change({ tab, large: null });
const actions = {
  "show-tab": showTab,
  "chosen": () => {
    dismissDownload();
    show();
  },
  "picked": update,
  "choose-language": (lang) => change({ lang }),
  "enlarge": (large) => change({ large }),
  "open-game": (game) => go({ game, tab: "make" }),
  "go": go,
  // In place of the import's step in the history, since that cannot be returned to.
  "imported": (game) => {
    history.replaceState(null, "", `#${new URLSearchParams({ game, tab: "make" })}`);
    followAddress();
  },
  "seek": async (target) => {
    const { lang = kept.lang } = await ask("/fault", { lang: kept.lang, name: target.name, places: target.place }).catch(() => ({}));
    seek(sought = target);
    change({ tab: "pieces", find: "", large: null, lang });
  },
};
for (const [name, action] of Object.entries(actions)) addEventListener(name, ({ detail }) => action(detail));
for (const name of TABS) byId(`tab-${name}`).onclick = () => showTab(name);
byId("tabs").onkeydown = (event) => {
  const at = TABS.indexOf(kept.tab);
  const step = document.dir === "rtl" ? -1 : 1;
  const to = { ArrowLeft: at - step, ArrowRight: at + step, Home: 0, End: -1 }[event.key];
  if (to === undefined || event.altKey) return;
  event.preventDefault();
  showTab(TABS.at(to % TABS.length));
  byId(`tab-${kept.tab}`).focus({ preventScroll: true });
};
byId("in-force").onclick = () => showTab("make");
byId("to-shelf").onclick = () => go({});
byId("language").onchange = ({ target }) => change({ lang: target.value });
// Whoever turns the page to a language most likely wants the game in it too.
byId("words").onchange = ({ target: { value } }) =>
  change({ words: value, lang: live.state.languages.some(([code]) => code === value) ? value : kept.lang });
for (const key of ["trim", "safe"]) Object.assign(byId(key), { checked: kept[key], onchange: () => change({ [key]: byId(key).checked }) });
for (const key of ["zoom", "find"]) Object.assign(byId(key), { value: kept[key], oninput: () => change({ [key]: byId(key).value }) });
addEventListener("resize", () => change());
addEventListener("scroll", update, { passive: true });
addEventListener("pagehide", () => {
  notePlace();
  keep();
});
document.addEventListener("visibilitychange", listen);

addEventListener("popstate", followAddress);
history.scrollRestoration = "manual";
forgetViews();
forgetFindings();
await loadWords();
followAddress();
