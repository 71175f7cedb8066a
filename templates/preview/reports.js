// Findings and statistics as lists and tables.

import { element, heading, notice } from "./elements.js";
import { announce } from "./state.js";
import { number, say } from "./words.js";

const PIECES_NAMED = 12;
// The checks and the statistics speak English, whatever the page does.
const ENGLISH = { lang: "en", dir: "ltr" };

const rest = (tag, list, most) => list.length > most ? [element(tag, {}, `${say("more")} ${number(list.length - most)}`)] : [];

export function findingList(findings, most) {
  const items = findings.slice(0, most).map(({ level, where, line, message, targets = [] }) => {
    const leads = targets.slice(0, PIECES_NAMED).map((target) =>
      element("button", { dir: "ltr", onclick: () => announce("seek", target) }, `${target.name} #${target.id}`));
    return element("li", { className: level },
      element("b", {}, say(level)), element("code", ENGLISH, where),
      element("small", {}, line && !where.includes(`row ${line}`) ? `${say("line")} ${number(line)}` : ""),
      element("p", ENGLISH, message),
      element("div", { className: "leads" }, ...leads, ...rest("small", targets, PIECES_NAMED)));
  });
  return element("ul", { className: "findings" }, ...items, ...rest("li", findings, most));
}

// A section without columns is the heading of the tables that follow it.
export function statisticsReport(sections = []) {
  const parts = [];
  for (const section of sections) {
    if (section.columns.length) parts.at(-1).append(table(section));
    else parts.push(heading(section.title, section.note), element("div", { className: "tables" }));
  }
  return [parts.length ? element("div", ENGLISH, ...parts) : notice(say("empty_statistics"))];
}

function table({ title, note, columns, rows, chart, values }) {
  const most = Math.max(...values.flat()) || 1;
  const body = rows.map(([label, ...texts], at) => {
    const cells = texts.map((text) => element("td", {}, text));
    if (chart === "shades") cells.forEach((cell, column) => cell.style.setProperty("--share", values[at][column] / most));
    if (chart === "bars") {
      cells.push(element("td", { className: "share" }, element("div")));
      cells.at(-1).style.setProperty("--share", values[at][0] / most);
    }
    return element("tr", {}, element("th", { scope: "row" }, element("bdi", {}, label)), ...cells);
  });
  const names = element("tr", {}, ...columns.map((name) => element("th", { scope: "col" }, name)));
  return element("div", { className: "table" },
    element("table", { className: chart },
      element("caption", {}, title, element("small", {}, note)), element("thead", {}, names), element("tbody", {}, ...body)));
}
