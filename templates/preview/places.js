// The geometry of correcting a cut. A place's `box` is its left, top, width and height, in millimetres of its page.

const SMALLEST = 2;
const HEX_RATIO = 2 / Math.sqrt(3);

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const tidy = (value) => Math.round(value * 1000) / 1000;

// A circle or a hexagon keeps its proportions. The side that changed, `axis`, decides the other.
function inProportion(box, shape, axis) {
  if (shape === "rect") return box;
  let ratio = 1;
  if (shape === "hex") ratio = box[2] >= box[3] ? HEX_RATIO : 1 / HEX_RATIO;
  return axis === 0 ? [box[0], box[1], box[2], box[2] / ratio] : [box[0], box[1], box[3] * ratio, box[3]];
}

// The place with another box, kept on its page. What lies round a cut that was moved may be no bleed.
export function withBox(place, box, page) {
  const [x, y, width, height] = inProportion(box, place.shape, box[2] === place.box[2] && box[3] !== place.box[3] ? 1 : 0);
  const size = [clamp(width, SMALLEST, page.width), clamp(height, SMALLEST, page.height)];
  const corner = [clamp(x, -size[0] / 2, page.width - size[0] / 2), clamp(y, -size[1] / 2, page.height - size[1] / 2)];
  return { ...place, box: [...corner, ...size].map(tidy), bleed: 0 };
}

// The box after a drag by `shift`. `edges` names those that move, of "nsew", or is empty for the whole box.
// It snaps to the edges and sizes of the `others` that are within `reach`, so that equal pieces stay equal.
export function dragged(box, edges, shift, others, reach) {
  const result = [...box];
  for (const [axis, near, far] of [[0, "w", "e"], [1, "n", "s"]]) {
    const [start, length] = [box[axis], box[axis + 2]];
    const lines = others.flatMap((other) => [other[axis], other[axis] + other[axis + 2]]);
    const lengths = others.map((other) => other[axis + 2]);
    const snapped = (value, targets) => {
      const nearest = targets.toSorted((one, other) => Math.abs(one - value) - Math.abs(other - value))[0];
      return Math.abs(nearest - value) <= reach ? nearest : Math.round(value * 10) / 10;
    };
    if (!edges) {
      result[axis] = snapped(start + shift[axis], [start, ...lines, ...lines.map((line) => line - length)]);
    } else if (edges.includes(far)) {
      result[axis + 2] = Math.max(SMALLEST, snapped(length + shift[axis], [length, ...lengths]));
    } else if (edges.includes(near)) {
      result[axis + 2] = Math.max(SMALLEST, snapped(length - shift[axis], [length, ...lengths]));
      result[axis] = start + length - result[axis + 2];
    }
  }
  return result;
}

// Of the finished piece, upright.
export function printedSize({ box, scale, turn }) {
  const size = [box[2] * scale, box[3] * scale].map((side) => Math.round(side * 10) / 10);
  return turn % 180 ? size.reverse() : size;
}

// In a square of 100, which is stretched over the box.
export function outlinePath({ shape, box }) {
  if (shape === "circle") return "M0 50a50 50 0 1 0 100 0a50 50 0 1 0-100 0z";
  if (shape === "hex") return box[2] >= box[3] ? "M25 0h50l25 50-25 50h-50L0 50z" : "M0 25v50l50 25 50-25v-50L50 0z";
  return "M0 0h100v100H0z";
}
