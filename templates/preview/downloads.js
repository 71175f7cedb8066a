// Asks the server for files, and keeps the pieces that are ticked for a reprint.

import { byId, element } from "./elements.js";
import { findingList } from "./reports.js";
import { announce, keep, kept, live, order } from "./state.js";
import { number, say } from "./words.js";

let making = false;

export function dismissDownload() {
  if (!making) byId("progress").hidden = true;
}

function tell(kind, ...parts) {
  const bar = byId("progress");
  const close = element("button", { className: "quiet", onclick: dismissDownload }, say("close"));
  bar.replaceChildren(element("div", {}, ...parts), ...(making ? [] : [close]));
  Object.assign(bar, { hidden: false, className: `bar ${kind}` });
  showDownloads();
}

async function download(wanted) {
  making = true;
  tell("busy", say("making"));
  const answer = await order("/make", { game: kept.game, lang: kept.lang, ...wanted });
  making = false;
  if (!answer?.url) return tell("error", element("strong", {}, say("not_made")), findingList(answer?.errors ?? [], 3));
  const link = element("a", { href: answer.url, download: answer.name, dir: "ltr" }, answer.name);
  tell("good", `${say("made")} `, link);
  link.click();
}

const unable = () => making || live.stopped || live.state.errors.length > 0;

export const downloadButton = ({ name, title, note }) => element("button", {
  className: "download", ariaLabel: `${say("download")}: ${title}, ${note}`, title: name, disabled: unable(),
  onclick: () => download({ file: name }),
}, say("download"));

export function pickBox(name, id) {
  const isThis = (pick) => pick[0] === name && pick[1] === id;
  const onchange = ({ target }) => {
    kept.picks = [...kept.picks.filter((pick) => !isThis(pick)), ...(target.checked ? [[name, id]] : [])];
    showDownloads();
    keep();
    announce("picked");
  };
  const label = `${say("reprint")}: ${name}, #${id}`;
  return element("input", { type: "checkbox", className: "pick", ariaLabel: label, title: say("reprint"), checked: kept.picks.some(isThis), onchange, isThis });
}

export function showDownloads() {
  for (const button of document.querySelectorAll(".download")) button.disabled = unable();
  // Numbered copies of one piece have a box each.
  for (const box of document.querySelectorAll(".pick")) box.checked = kept.picks.some(box.isThis);
  byId("picks").hidden = !kept.picks.length || kept.atShelf;
  byId("pick-count").textContent = number(kept.picks.length);
}

byId("download-pack").onclick = () => download({});
byId("download-picks").onclick = () => download({ only: kept.picks });
byId("clear-picks").onclick = () => {
  kept.picks = [];
  showDownloads();
  keep();
};
