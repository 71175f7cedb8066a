// One piece, sheet or page, as large as the window allows. `kept.large` names it.

import { byId, element, fill } from "./elements.js";
import { loaded, picture } from "./gallery.js";
import { findingList } from "./reports.js";
import { announce, ask, kept } from "./state.js";
import { edition, galleries, lines } from "./views.js";
import { say } from "./words.js";

const GAP = 12;
const CLOSER = 2.2;
// Pixels that Shift and an arrow key move a magnified picture.
const SCROLL = 60;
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
  // The dialog covers the page's box of errors, so it shows those too. The design's come first, and other pieces' last.
  const own = found.filter(({ targets }) => targets?.some(({ name, id }) => name === shown.name && id === shown.id));
  const others = found.filter((finding) => finding.level === "error" && !own.includes(finding));
  const [general, rest] = [others.filter(({ targets }) => !targets?.length), others.filter(({ targets }) => targets?.length)];
  const told = [...general, ...own.map((finding) => ({ ...finding, targets: [] })), ...rest];
  fill(byId("large-findings"), told.map(({ where, message }) => [where, message]), () => told.length ? [findingList(told, 5)] : []);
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

// Or shrinks again. The spot of the `image` that is at x and y on the screen stays there.
function magnify(image, x, y) {
  const before = image.getBoundingClientRect();
  const [across, down] = [(x - before.x) / before.width, (y - before.y) / before.height];
  byId("closer").ariaPressed = byId("closer").ariaPressed !== "true";
  fit(shown.pictures ?? []);
  const after = image.getBoundingClientRect();
  holder.scrollBy(after.x + across * after.width - x, after.y + down * after.height - y);
}

function go(step) {
  if (neighbour(step) !== undefined) announce("enlarge", { ...kept.large, place: neighbour(step) });
}

byId("previous").onclick = () => go(-1);
byId("next").onclick = () => go(1);
byId("close").onclick = () => dialog.close();
byId("closer").onclick = () => {
  const { x, y, width, height } = holder.getBoundingClientRect();
  magnify(holder.firstElementChild ?? holder, x + width / 2, y + height / 2);
};
dialog.onclick = ({ target, clientX, clientY }) => {
  if (target === dialog) dialog.close();
  else if (target.matches("img")) magnify(target, clientX, clientY);
};
// On the document, since the dialog loses the focus when a button that has it is disabled.
document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!dialog.open || !step || event.altKey) return;
  event.preventDefault();
  if (event.shiftKey) holder.scrollBy(step * SCROLL, 0);
  else go(document.dir === "rtl" ? -step : step);
});
dialog.onclose = () => {
  shown = {};
  for (const each of [holder, byId("large-title")]) each.replaceChildren();
  announce("enlarge", null);
};
