// A piece with no id of its own is known by its row's number, which an edit above it changes.
// So the piece that is open, and those that are ticked, are followed from one reading to the next.

import { ask, keep, kept, reading } from "./state.js";

// For each component, the `ids` of its pieces and the `keys` that stand for what they hold.
let known = null;

// The place in `after` of what stood at `place` in `before`, or -1 if it was deleted.
function follow(before, after, place) {
  if (place < 0) return -1;
  const alike = after.flatMap((key, at) => key === before[place] ? [at] : []);
  const twinsAbove = before.slice(0, place).filter((key) => key === before[place]).length;
  if (alike.length) return alike[Math.min(twinsAbove, alike.length - 1)];

  // It has changed, so it is looked for below the nearest piece above it that has not.
  const [old, remaining] = [new Set(before), new Set(after)];
  const above = before.slice(0, place).findLastIndex((key) => remaining.has(key));
  const guess = follow(before, after, above) + place - above;
  return guess < after.length && !old.has(after[guess]) ? guess : -1;
}

// A ticked piece's place in its gallery, its number of copies, and its component's title in each language.
export function rowOf(name, id) {
  const component = known?.components[name];
  const place = component?.ids.indexOf(id) ?? -1;
  return place < 0 ? null : { place, copies: component.copies[place], titles: component.titles };
}

export async function followPieces() {
  const isOpen = () => kept.tab === "pieces" && kept.large;
  if (known?.game !== kept.game) known = null;
  if (!isOpen() && !kept.picks.length) known = null;
  else if (known?.reading !== reading()) {
    const asked = reading();
    const { components } = await ask("/rows");
    if (!components) return;
    const earlier = known?.components ?? {};
    const moved = (name, place) => follow(earlier[name].keys, components[name]?.keys ?? [], place);
    if (isOpen() && earlier[kept.large.name]) {
      // In place of a deleted piece, the one that now stands there.
      const { name, place } = kept.large;
      const now = moved(name, place);
      if (now >= 0) kept.large = { name, place: now };
    }
    kept.picks = kept.picks.flatMap(([name, id]) => {
      if (!earlier[name]) return components[name]?.ids.includes(id) ? [[name, id]] : [];
      const now = moved(name, earlier[name].ids.indexOf(id));
      return now < 0 ? [] : [[name, components[name].ids[now]]];
    });
    known = { reading: asked, game: kept.game, components };
    keep();
  }
}
