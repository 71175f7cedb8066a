// One piece, sheet or page, as large as the window allows. `kept.large` names it.

import { byId, element, fill } from "./elements.js";
import { loaded, picture } from "./gallery.js";
import { findingList } from "./reports.js";
import { announce, ask, kept } from "./state.js";
import { edition, galleries, lines } from "./views.js";
import { say } from "./words.js";

const GAP = 12;
const CLOSER = 2.2;
const dialog = byId("large");
const holder = byId("large-pictures");
let shown = {};

const gallery = () => galleries().get(kept.large?.name);

function neighbour(step) {
  const places = gallery()?.shown ?? [];
  return places[places.indexOf(kept.large?.place) + step];
}

export async function updateLarge() {
  if (!gallery()) return;
  const { name, place } = kept.large;
  const drawing = edition();
  const query = { tab: kept.tab, lang: kept.lang, name, places: place, lines: lines() };
  const stamp = JSON.stringify([drawing, kept.words, query]);
  if (shown.stamp === stamp) return;
  const { tiles, failed } = await ask("/tiles", query);
  shown.stamp = stamp;
  if (!tiles) return;
  const { caption = "", id, pictures = [] } = tiles[place] ?? failed[place] ?? {};
  const images = pictures.map((each) => picture(each, name, caption));
  if (!await loaded(images) || !gallery()) return;
  shown = { stamp, edition: drawing, name, id, pictures };
  byId("large-title").replaceChildren(element("bdi", {}, gallery().about.title), say("between"), element("bdi", {}, caption));
  holder.replaceChildren(...(images.length ? images : [say("not_drawn")]));
}

export function showLarge(found, current) {
  if (!gallery()) return dialog.open && dialog.close();
  if (!dialog.open) dialog.showModal();
  dialog.dataset.tab = kept.tab;
  holder.classList.toggle("stale", Boolean(shown.edition) && shown.edition !== current);
  byId("previous").disabled = neighbour(-1) === undefined;
  byId("next").disabled = neighbour(1) === undefined;
  const own = found.filter(({ targets }) => targets?.some(({ name, id }) => name === shown.name && id === shown.id))
    .map((finding) => ({ ...finding, targets: [] }));
  fill(byId("large-findings"), own, () => own.length ? [findingList(own, 5)] : []);
  fit(shown.pictures ?? []);
}

// In whichever number of columns makes the pictures largest.
function fit(pictures) {
  if (!pictures.length) return;
  const [width, height] = ["width", "height"].map((side) => Math.max(...pictures.map((each) => each[side])));
  const scales = pictures.map((_, at) => {
    const rows = Math.ceil(pictures.length / (at + 1));
    return Math.min((holder.offsetWidth - (at + 2) * GAP) / ((at + 1) * width), (holder.offsetHeight - (rows + 1) * GAP) / (rows * height));
  });
  const scale = Math.max(...scales);
  holder.style.setProperty("--columns", scales.indexOf(scale) + 1);
  holder.style.setProperty("--scale", scale * (byId("closer").ariaPressed === "true" ? CLOSER : 0.995));
}

function go(step) {
  if (neighbour(step) !== undefined) announce("enlarge", { ...kept.large, place: neighbour(step) });
}

byId("previous").onclick = () => go(-1);
byId("next").onclick = () => go(1);
byId("close").onclick = () => dialog.close();
byId("closer").onclick = () => {
  byId("closer").ariaPressed = byId("closer").ariaPressed !== "true";
  fit(shown.pictures ?? []);
};
dialog.onclick = ({ target }) => {
  if (target === dialog) dialog.close();
  else if (target.matches("img")) byId("closer").click();
};
dialog.onkeydown = ({ key, target }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step && target !== holder) go(document.dir === "rtl" ? -step : step);
};
dialog.onclose = () => {
  shown = {};
  for (const each of [holder, byId("large-title")]) each.replaceChildren();
  announce("enlarge", null);
};
