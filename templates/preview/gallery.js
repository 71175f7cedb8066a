// A grid of equal tiles, of which only those near the screen exist.
// A tile has a `place` in its gallery, and a `slot` in the grid: a search leaves some places out.

import { downloadButton } from "./downloads.js";
import { element, heading } from "./elements.js";
import { pickBox } from "./reprint.js";
import { announce } from "./state.js";
import { say } from "./words.js";

const GAP = 18;
const CAPTION = 26;
const BETWEEN_SIDES = 4;
// Room for a caption under the smallest token.
const NARROWEST = 88;
const MOSTLY = 0.76;
const MOST_AT_ONCE = 500;
// Few, since an edit waits for the round that is under way.
const MOST_AHEAD = 6;

export function picture({ src, side, width }, name, caption, old) {
  const image = old?.getAttribute("src") === src ? old : element("img", { src });
  image.alt = [name, caption, side].filter(Boolean).join(", ");
  image.style.setProperty("--millimetres", width);
  return image;
}

// False if one cannot be had: a newer edit may have withdrawn it.
export async function loaded(images) {
  const each = images.map((image) => image.complete ? image.naturalWidth > 0 :
    new Promise((done) => Object.assign(image, { onload: () => done(true), onerror: () => done(false) })));
  return (await Promise.all(each)).every(Boolean);
}

export class Gallery {
  #tiles = new Map();
  #grid = element("div", { className: "tiles" });
  section = element("section", {}, element("h2"), this.#grid);

  describe(about, found, tab) {
    this.about = about;
    this.shown = found ?? Array.from({ length: about.length }, (_, place) => place);
    const buttons = tab === "pieces" ? [] : [downloadButton(about)];
    this.section.firstChild.replaceWith(heading(about.title, about.note, ...buttons));
    this.section.hidden = found?.length === 0;
    // A booklet's pages run its own way, and all else the page's.
    this.#grid.dir = tab !== "booklet" ? document.dir : about.rtl ? "rtl" : "ltr";
  }

  // `wanted` is in pixels to the millimetre; a tile is never wider than the page.
  layOut(wanted) {
    const { across, size } = this.about;
    const room = this.#grid.clientWidth;
    const between = (across - 1) * BETWEEN_SIDES;
    const natural = Math.max(NARROWEST, across * size[0] * wanted + between);
    const fitting = Math.max(1, Math.floor((room + GAP) / (natural + GAP)));
    // Tiles shrink to let one more into a row, where much of it would be left empty.
    this.columns = fitting + (fitting * (natural + GAP) - GAP < MOSTLY * room ? 1 : 0);
    this.width = Math.min(natural, (room + GAP) / this.columns - GAP);
    const scale = Math.min(wanted, (this.width - between) / (across * size[0]));
    this.height = size[1] * scale;
    this.pitch = Math.round(this.height) + CAPTION + GAP;
    this.#grid.style.height = `${Math.ceil(this.shown.length / this.columns) * this.pitch}px`;
    this.#grid.style.setProperty("--scale", scale);
    this.#keep((place) => this.shown[this.#slot(place)] === place);
    for (const [place, tile] of this.#tiles) this.#position(place, tile.figure);
  }

  // The places on screen that are not yet drawn for `stamp`; after those, the ones just off it.
  due(stamp) {
    const near = this.#places(innerHeight / 2);
    const onScreen = this.#places(0);
    this.#keep((place) => near.includes(place));
    let next = null;
    for (const place of near.toReversed()) {
      if (!this.#tiles.has(place)) this.#add(place, next);
      next = this.#tiles.get(place).figure;
    }
    const stale = (places) => places.filter((place) => this.#tiles.get(place).stamp !== stamp);
    const seen = stale(onScreen);
    return seen.length ? seen.slice(0, MOST_AT_ONCE) : stale(near).slice(0, MOST_AHEAD);
  }

  async show(places, { tiles = {}, failed = {} }, stamp, edition) {
    await Promise.all(places.map(async (place) => {
      const tile = this.#tiles.get(place);
      const drawn = tiles[place] ?? failed[place];
      if (!tile) return;
      tile.stamp = stamp;
      if (drawn && await this.#fill(tile.figure, drawn)) Object.assign(tile, { edition, id: drawn.id });
    }));
  }

  // Pictures are swapped only once loaded, so that nothing flickers. A tile that failed loses its old ones.
  async #fill(figure, { caption, id, pictures = [] }) {
    const [holder, label] = figure.children;
    const images = pictures.map((each, at) => picture(each, this.about.name, caption, holder.children[at]));
    if (!await loaded(images)) return false;
    const same = images.length === holder.children.length && images.every((image) => image.isConnected);
    if (!same) holder.replaceChildren(...images);
    holder.ariaLabel = images.length ? null : `${caption}, ${say("not_drawn")}`;
    figure.classList.toggle("failed", !images.length);
    const text = element("bdi", {}, caption);
    label.replaceChildren(id === null ? text : element("label", {}, pickBox(this.about.name, id), text));
    return true;
  }

  // Says which pictures are not of this `edition`, which pieces are faulty, and which was `sought`.
  mark(edition, levelOf, sought) {
    for (const [place, { figure, edition: drawn, id }] of this.#tiles) {
      figure.classList.toggle("stale", drawn !== undefined && drawn !== edition);
      figure.classList.toggle("sought", sought?.name === this.about.name && sought.place === place);
      const level = levelOf(this.about.name, id);
      for (const each of ["error", "warning"]) figure.classList.toggle(each, each === level);
      figure.title = say(level);
    }
  }

  // The tile at a height on the screen, and how far down it that is. Null if the grid is not there.
  anchorAt(line) {
    const { top, bottom } = this.#grid.getBoundingClientRect();
    if (!this.shown.length || bottom <= line) return null;
    const rows = Math.max(0, line - top) / this.pitch;
    const place = this.shown[Math.floor(rows) * this.columns];
    return { name: this.about.name, place, share: rows % 1, above: Math.max(0, top - line) };
  }

  // How far down the screen that point is now.
  heightOf({ place, share, above }) {
    const row = Math.floor(this.#slot(place) / this.columns);
    return this.#grid.getBoundingClientRect().top + (row + share) * this.pitch - above;
  }

  #slot(place) {
    return this.shown.length === this.about.length ? place : Math.max(0, this.shown.indexOf(place));
  }

  #keep(wanted) {
    for (const [place, tile] of this.#tiles) {
      if (!wanted(place)) {
        tile.figure.remove();
        this.#tiles.delete(place);
      }
    }
  }

  #places(beyond) {
    const top = this.#grid.getBoundingClientRect().top;
    const first = Math.max(0, Math.floor((-top - beyond) / this.pitch)) * this.columns;
    return this.shown.slice(first, Math.max(0, Math.ceil((innerHeight - top + beyond) / this.pitch)) * this.columns);
  }

  #add(place, next) {
    const onclick = () => announce("enlarge", { name: this.about.name, place });
    const figure = element("figure", {}, element("button", { className: "pictures", onclick }), element("figcaption"));
    this.#position(place, figure);
    this.#grid.insertBefore(figure, next);
    this.#tiles.set(place, { figure, stamp: null });
  }

  #position(place, figure) {
    const slot = this.#slot(place);
    figure.style.insetInlineStart = `${(slot % this.columns) * (this.width + GAP)}px`;
    figure.style.top = `${Math.floor(slot / this.columns) * this.pitch}px`;
    figure.style.width = `${this.width}px`;
    figure.firstChild.style.height = `${this.height}px`;
  }
}
