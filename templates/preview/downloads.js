// Asks the server for files.

import { byId, element } from "./elements.js";
import { findingList } from "./reports.js";
import { kept, live, order } from "./state.js";
import { say } from "./words.js";

let making = false;

export function dismissDownload() {
  if (!making) byId("progress").hidden = true;
}

export function tell(kind, ...parts) {
  const bar = byId("progress");
  const close = element("button", { className: "quiet", onclick: dismissDownload }, say("close"));
  bar.replaceChildren(element("div", {}, ...parts), ...(making ? [] : [close]));
  Object.assign(bar, { hidden: false, className: `bar ${kind}` });
  showDownloads();
}

export async function download(wanted) {
  if (unable()) return;
  making = true;
  tell("busy", say("making"));
  const answer = await order("/make", { game: kept.game, lang: kept.lang, ...wanted });
  making = false;
  if (!answer?.url) return tell("error", element("strong", {}, say("not_made")), findingList(answer?.errors ?? [], 3));
  const link = element("a", { href: answer.url, download: answer.name, dir: "ltr" }, answer.name);
  tell("good", `${say("made")} `, link);
  link.click();
}

// A button is only marked so, since one that is really disabled would lose the focus.
const unable = () => making || live.stopped || live.state.errors.length > 0;

export const downloadButton = ({ name, title, note }) => element("button", {
  className: "download", ariaLabel: `${say("download")}: ${title}, ${note}`, title: name, ariaDisabled: unable(),
  onclick: () => download({ file: name }),
}, say("download"));

export function showDownloads() {
  for (const button of document.querySelectorAll(".download")) button.ariaDisabled = unable();
}

byId("download-pack").onclick = () => download({});
