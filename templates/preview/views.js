// The views that are galleries, and the person's place in every view.

import { byId, notice } from "./elements.js";
import { Gallery } from "./gallery.js";
import { ask, kept, reading } from "./state.js";
import { say } from "./words.js";

// Pixels to the millimetre at the usual size.
export const SCALES = { make: 1.05, pieces: 2.9, sheets: 1.9, booklet: 2.7 };
// In pixels at the usual size, so that a board fits the screen.
const TALLEST = 620;
export const views = {};

export function forgetViews() {
  for (const tab of Object.keys(SCALES)) {
    views[tab] = { galleries: new Map(), overview: {}, find: "" };
    holder(tab).replaceChildren();
  }
}

const holder = (tab) => byId(tab).querySelector(".galleries");
export const galleries = () => views[kept.tab]?.galleries ?? new Map();
export const edition = () => `${reading()} ${kept.lang}`;
export const lines = () => (kept.tab === "make" ? [] : ["trim", "safe"]).filter((line) => kept[line]).join();

// Does one round of the work for the view on show. True if there may be more. `met` is given the errors.
export async function updateGalleries(met) {
  const { tab, lang } = kept;
  const view = views[tab];
  const find = tab === "pieces" ? kept.find.trim() : "";
  const drawing = edition();
  const asked = `${drawing} ${kept.words} ${find}`;
  if (view.asked !== asked) {
    if (!view.galleries.size) holder(tab).replaceChildren(notice(say("waiting")));
    const overview = await ask("/galleries", { tab, lang, find });
    if (views[tab] !== view) return true;
    met(overview.errors, drawing);
    Object.assign(view, { asked, failed: !overview.galleries });
    if (!view.failed) keepingPlace(() => arrange(tab, Object.assign(view, { overview, find, edition: drawing })));
    else if (!view.galleries.size) holder(tab).replaceChildren(notice(say("not_shown")));
    return true;
  }
  if (view.failed) return false;
  const query = { tab, lang, lines: lines() };
  const stamp = `${drawing} ${kept.words} ${query.lines}`;
  const rounds = await Promise.all([...view.galleries.values()].map(async (gallery) => {
    const places = gallery.due(stamp);
    if (!places.length) return false;
    const answer = await ask("/tiles", { ...query, name: gallery.about.name, places });
    met(answer.errors, drawing);
    await gallery.show(places, answer, stamp, drawing);
    return true;
  }));
  return rounds.includes(true);
}

function arrange(tab, view) {
  const { galleries: described, found } = view.overview;
  view.galleries = new Map(described.map((about) => {
    const gallery = view.galleries.get(about.name) ?? new Gallery();
    gallery.describe(about, found?.[about.name], tab);
    return [about.name, gallery];
  }));
  const parts = [...view.galleries.values()].map((gallery) => gallery.section);
  if (parts.every((section) => section.hidden)) parts.push(notice(say(found ? "none_found" : `empty_${tab}`)));
  const { children } = holder(tab);
  if (parts.length !== children.length || parts.some((each, at) => each !== children[at])) holder(tab).replaceChildren(...parts);
}

// A place is the tile a third of the way down the screen, so it holds whatever the tiles' size.
const line = () => Math.round(innerHeight / 3);
let settled = { key: null };

// A half-saved table can shorten the page for a moment, so only the person's own scrolling moves a place.
export function notePlace() {
  if (!settled.key || scrollY === settled.y) return;
  const anchors = [...(views[settled.tab]?.galleries.values() ?? [])].map((gallery) => gallery.anchorAt(line()));
  const index = anchors.findIndex(Boolean);
  const atTop = scrollY === 0 || anchors[0]?.above > 0;
  kept.places[settled.key] = { y: scrollY, anchor: atTop || index < 0 ? null : { ...anchors[index], index } };
  settled.y = scrollY;
}

export function keepingPlace(change = () => {}) {
  notePlace();
  change();
  const { tab } = kept;
  const zoom = tab === "make" ? 1 : 2 ** kept.zoom;
  for (const gallery of galleries().values()) gallery.layOut(zoom * Math.min(SCALES[tab], TALLEST / gallery.about.size[1]));
  const key = kept.screen !== "game" ? kept.screen : `${tab} ${views[tab]?.find ?? ""}`;
  const { y = 0, anchor } = kept.places[key] ?? {};
  // In another language, a file has another name.
  const gallery = galleries().get(anchor?.name) ?? [...galleries().values()][anchor?.index];
  scrollTo(0, gallery ? Math.round(scrollY + gallery.heightOf(anchor) - line()) : y);
  settled = { key, tab, y: scrollY };
}

// For the next `keepingPlace`, among all the pieces.
export function seek({ name, place }) {
  notePlace();
  kept.places["pieces "] = { anchor: { name, place, share: 0.15, above: 0 } };
}
