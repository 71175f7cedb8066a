// What is wrong with the design. An error stands until a newer check has been made without it.

import { byId, element, fill, notice } from "./elements.js";
import { findingList, statisticsReport } from "./reports.js";
import { announce, ask, keep, kept, live, reading } from "./state.js";
import { number, say } from "./words.js";

const IN_THE_BOX = 3;
let review;
// Errors that drawing has met, each with the reading that it was met in.
let drawn;

export function forgetFindings() {
  review = { findings: [], statistics: {} };
  drawn = new Map();
}

export function met(errors, edition) {
  for (const error of errors) drawn.set(error.where + error.message, { error, edition });
}

const isChecked = () => review.reading === reading() && !live.state.errors.length;

// A page that opens while a check is under way starts from the check before.
export async function updateReview() {
  const { reviewed } = live.state;
  const asked = reading();
  if (reviewed ? review.reading === asked : "reading" in review) return;
  const answer = await ask("/review");
  if (asked !== reading()) return;
  review = { reading: reviewed ? asked : null, ...answer };
  if (reviewed) drawn = new Map([...drawn].filter(([, { edition }]) => edition.startsWith(`${asked} `)));
}

const samePiece = (one, other) => one.name === other.name && one.id === other.id;
// The check tells as one finding what drawing meets piece by piece.
const covers = (told, error) => told.message === error.message && told.where === error.where ||
  (told.code === error.code || told.message === error.message) &&
  error.targets.some((target) => told.targets?.some((each) => samePiece(each, target)));

const sameMistake = (one, other) => one.message === other.message || one.code === other.code && one.layer === other.layer;

export function findings() {
  const told = review.findings.map((finding) => ({ ...finding }));
  const unlisted = [];
  for (const { error } of drawn.values()) {
    if (review.findings.some((finding) => covers(finding, error))) continue;
    // A check that stops at a missing file names no pieces, so those that drawing meets join its error.
    const same = told.find(({ message }) => message === error.message) ?? unlisted.find((each) => sameMistake(each, error));
    if (same) same.targets = [...same.targets, ...error.targets.filter((target) => !same.targets.some((each) => samePiece(each, target)))];
    else unlisted.push({ ...error });
  }
  const all = [...live.state.errors, ...unlisted, ...told];
  const distinct = [...new Map(all.map((each) => [each.where + each.message, each])).values()];
  return ["error", "warning"].flatMap((level) => distinct.filter((each) => each.level === level));
}

// Gives the worst level among a piece's findings.
export function levels(found) {
  const worst = new Map(found.toReversed().flatMap(({ level, targets = [] }) =>
    targets.map(({ name, id }) => [`${name}:${id}`, level])));
  return (name, id) => worst.get(`${name}:${id}`);
}

export function showFindings(found) {
  const { errors: unread, version } = live.state;
  const checked = isChecked();
  const known = checked || found.length > 0;
  Object.assign(byId("badge"), {
    textContent: known ? number(found.length) : "…",
    className: known ? found[0]?.level ?? "good" : "",
  });
  const waiting = !checked && !unread.length && !live.stopped;
  // A finding can list thousands of pieces, and this runs as the page scrolls.
  const digest = found.map(({ where, message, line, targets = [] }) => [where, message, line, targets.length, targets.slice(0, 20)]);
  fill(byId("findings"), [digest, waiting, checked], () => !found.length
    ? [notice(say(checked ? "empty_findings" : "checking"))]
    : [...(waiting ? [element("p", { className: "hint" }, say("rechecking"))] : []), findingList(found, 500)]);
  fill(byId("statistics"), [review.reading, Boolean(review.statistics[kept.lang]), kept.lang], () => statisticsReport(review.statistics[kept.lang]));
  byId("statistics").classList.toggle("stale", kept.lang in review.statistics && (!checked || live.stopped));

  const errors = found.filter(({ level }) => level === "error");
  const [summary, body] = byId("trouble").firstChild.children;
  byId("trouble").hidden = !errors.length || kept.tab === "findings" || kept.screen !== "game";
  const headline = say(!unread.length ? "will_not_print" : version ? "last_good_view" : "unreadable");
  fill(summary, [headline, errors.length, waiting], () => [
    element("strong", {}, headline),
    element("span", { className: "count" }, number(errors.length)),
    element("small", {}, waiting ? say("rechecking") : ""),
  ]);
  const toAll = () => element("button", { className: "quiet", onclick: () => announce("show-tab", "findings") }, say("all_findings"));
  fill(body, digest.slice(0, IN_THE_BOX + 1), () =>
    [findingList(errors.slice(0, IN_THE_BOX), IN_THE_BOX), ...(errors.length > IN_THE_BOX ? [toAll()] : [])]);
}

Object.assign(byId("trouble").firstChild, {
  open: !kept.folded,
  ontoggle: ({ target }) => {
    kept.folded = !target.open;
    keep();
  },
});
