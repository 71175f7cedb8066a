// Importing: from files dropped on the shelf, through the cuts, to a design that is kept.

import { closeCuts, currentPlan, openCuts, replacePlan, showCuts } from "./cuts.js";
import { tell } from "./downloads.js";
import { byId, element, fill } from "./elements.js";
import { announce, ask, kept, live, post, store, stored } from "./state.js";
import { number, say } from "./words.js";

const PAGES_NAMED = 8;
// The import under way: its `upload` key, its `findings`, its `folder`, and the name of its `table` if it has one.
let job = stored("sessionStorage", "printkit-import");
// The upload that the server is working on.
let working = null;

export const isImporting = () => job !== null;

function setJob(next) {
  job = next;
  store("sessionStorage", "printkit-import", job);
}

// Talking to the server

const explained = ({ message, detail }) => [message, detail ? element("small", { lang: "en", dir: "ltr" }, detail) : ""];

function showProgress(phrase, done, total) {
  byId("working-text").textContent = say(phrase);
  if (total) Object.assign(byId("working-bar"), { max: total, value: done });
  else byId("working-bar").removeAttribute("value");
  if (!byId("working").open) byId("working").showModal();
}

async function send(path, body, query) {
  const answer = await post(path, body, query);
  return answer ?? { refusal: { message: say("stopped_help") } };
}

// One step, behind a dialog that shows how far it has come.
async function step(phrase, path, body) {
  working = body.upload;
  showProgress(phrase);
  const watch = setInterval(async () => {
    const progress = await ask("/import/progress", { upload: body.upload }).catch(() => []);
    if (working) showProgress(phrase, ...progress);
  }, 400);
  const answer = await send(path, { ...body, words: kept.words });
  clearInterval(watch);
  const wasCancelled = !working;
  working = null;
  byId("working").close();
  return wasCancelled ? { isCancelled: true } : answer;
}

function cancel() {
  const upload = working ?? job?.upload;
  working = null;
  byId("working").close();
  if (upload) post("/import/cancel", { upload });
  if (job?.upload !== upload) return;
  setJob(null);
  closeCuts();
  announce("go", {});
}

// Dropping

async function filesIn(entry) {
  if (entry.name.startsWith(".") || entry.name === "__MACOSX") return [];
  if (entry.isFile) return [{ name: entry.fullPath.slice(1), file: await new Promise((done, fail) => entry.file(done, fail)) }];
  const reader = entry.createReader();
  const files = [];
  for (;;) {
    // A folder is read a hundred entries at a time.
    const entries = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (!entries.length) return files;
    for (const each of entries) files.push(...await filesIn(each));
  }
}

function droppedFiles({ items }) {
  // The items can be read only while the event lasts, so nothing is awaited before this.
  const found = [...items].filter(({ kind }) => kind === "file").map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry ? filesIn(entry) : { name: item.getAsFile().name, file: item.getAsFile() };
  });
  return Promise.all(found).then((lists) => lists.flat());
}

async function uploadAndFind(files) {
  const size = files.reduce((sum, { file }) => sum + file.size, 0);
  const { upload, refusal } = await send("/import/start", { files: files.length, size, words: kept.words });
  if (refusal) return { refusal };
  working = upload;
  for (const [done, { name, file }] of files.entries()) {
    showProgress("reading_files", done, files.length > 1 && files.length);
    const answer = await send("/import/file", file, { upload, name, words: kept.words });
    if (!working) return { isCancelled: true };
    if (answer.refusal) return { upload, ...answer };
  }
  return { upload, ...await step("finding_pieces", "/import/find", { upload }) };
}

async function importFiles(files) {
  if (!files.length || working) return;
  byId("drop-mistake").replaceChildren();
  const { upload, refusal, isCancelled, plan, table, folder, findings = [] } = await uploadAndFind(files);
  working = null;
  byId("working").close();
  if (isCancelled) return;
  if (refusal) {
    if (upload) post("/import/cancel", { upload });
    byId("drop-mistake").replaceChildren(...explained(refusal));
    return byId("drop-mistake").scrollIntoView({ block: "nearest" });
  }
  if (job) post("/import/cancel", { upload: job.upload });
  setJob({ upload, table, folder, findings, title: plan?.title ?? "" });
  if (plan) openCuts(upload, plan);
  else closeCuts();
  byId("find-form").reset();
  byId("find-again").open = plan?.places.length === 0;
  clearMistakes();
  announce("go", { import: upload });
}

// Correcting

function clearMistakes() {
  for (const each of byId("importing").querySelectorAll(".mistake")) each.replaceChildren();
}

// Null if the step did not succeed, which is then said in the element `mistake`.
async function jobStep(phrase, path, body, mistake) {
  clearMistakes();
  const answer = await step(phrase, path, { upload: job.upload, ...body });
  if (!answer.refusal) return answer.isCancelled ? null : answer;
  byId(mistake).replaceChildren(...explained(answer.refusal));
  byId(mistake).scrollIntoView({ block: "nearest" });
  return null;
}

function dropFindings(isSettled) {
  setJob({ ...job, findings: job.findings.filter((finding) => !isSettled(finding)) });
  showImport();
}

// With a `page`, the cuts on the others stay as they are.
async function findAgain(options, page) {
  const limited = page ? { pages: [[page, page]], backs: "none" } : {};
  const answer = await jobStep("finding_pieces", "/import/find", { options: { ...options, ...limited } }, "find-mistake");
  if (!answer) return;
  const onPage = answer.plan.places.filter((place) => place.page === page);
  if (page ? !onPage.length : !answer.plan.places.length) return byId("find-mistake").replaceChildren(say("no_cuts_found"));
  replacePlan(answer.plan, page);
  const others = page ? job.findings.filter(({ pages }) => pages.some((each) => each !== page)) : [];
  setJob({ ...job, findings: [...others, ...answer.findings] });
  showImport();
}

function typedOptions() {
  const typed = new FormData(byId("find-form"));
  const options = typed.get("shape") ? { shape: typed.get("shape") } : {};
  for (const key of ["size", "grid", "gap", "origin"]) {
    const [first, second] = typed.getAll(key);
    // One number serves for both.
    if (first || second) options[key] = [Number(first || second), Number(second || first)];
  }
  return options;
}

function findingItem(finding) {
  const { pages, values } = finding;
  const buttons = pages.slice(0, PAGES_NAMED).map((page) =>
    element("button", { onclick: () => announce("show-page", page) }, `${say("page_word")} ${number(page)}`));
  if (values.card_width) {
    buttons.push(element("button", { onclick: () => findAgain({ size: [values.card_width, values.card_height] }) }, say("use_that_size")));
  }
  buttons.push(element("button", { className: "quiet", onclick: () => dropFindings((each) => each === finding) }, say("it_is_right")));
  return element("li", { className: "warning" }, element("p", {}, ...explained(finding.texts[document.documentElement.lang])), element("div", { className: "leads" }, ...buttons));
}

export function showImport() {
  if (!job) return;
  byId("importing").classList.toggle("from-table", Boolean(job.table));
  byId("table-name").textContent = job.table ?? "";
  for (const key of ["title", "folder"]) {
    const input = byId("keep-form").elements[key];
    if (input.value !== job[key]) input.value = job[key];
    // The end of a long path says most.
    if (key === "folder" && input !== document.activeElement) input.scrollLeft = input.scrollWidth;
  }
  const hasCuts = currentPlan()?.places.length > 0;
  const findings = job.findings.filter(({ code }) => code !== "nothing-found" || !hasCuts);
  fill(byId("import-findings"), [job.upload, findings], () => findings.map(findingItem));
  showCuts();
}

// Keeping

async function keepDesign() {
  const plan = job.table ? null : { ...currentPlan(), title: job.title.trim() || say("my_game") };
  const answer = await jobStep("making_design", "/import/keep", { plan, folder: job.folder }, "keep-mistake");
  if (!answer) return;
  setJob(null);
  closeCuts();
  announce("imported", answer.game);
  const warnings = answer.findings.map((finding) => element("p", { className: "hint warning" }, ...explained(finding.texts[document.documentElement.lang])));
  tell(warnings.length ? "warning" : "good", `${say("kept_in")} `, element("code", { dir: "ltr" }, answer.folder), ...warnings);
}

const takesDrop = () => live.state.shelf && kept.screen === "shelf" && !working;
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  // Anywhere, since the browser would otherwise leave the page to show the file.
  event.preventDefault();
  event.dataTransfer.dropEffect = takesDrop() ? "copy" : "none";
  byId("drop").classList.toggle("over", takesDrop());
});
addEventListener("dragleave", () => byId("drop").classList.remove("over"));
addEventListener("drop", async (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  byId("drop").classList.remove("over");
  if (takesDrop()) importFiles(await droppedFiles(event.dataTransfer));
});
byId("choose-files").onclick = () => byId("file-input").click();
byId("file-input").onchange = ({ target }) => {
  importFiles([...target.files].map((file) => ({ name: file.name, file })));
  target.value = "";
};
byId("resume-import").onclick = () => announce("go", { import: job.upload });
byId("stop-working").onclick = cancel;
byId("cancel-import").onclick = cancel;
// Escape would lose the corrections too easily.
byId("working").oncancel = (event) => event.preventDefault();

byId("find-form").onsubmit = (event) => {
  event.preventDefault();
  const page = Number(document.querySelector("[name=import-page]:checked").value);
  findAgain(typedOptions(), event.submitter?.value === "page" ? page : undefined);
};
byId("pair-backs").onclick = async () => {
  const answer = await jobStep("finding_pieces", "/import/backs", { plan: currentPlan(), mode: byId("backs-mode").value }, "backs-mistake");
  if (!answer) return;
  replacePlan(answer.plan);
  dropFindings(({ code }) => code === "backs-guessed");
};
byId("keep-form").oninput = ({ target: { name, value } }) => {
  setJob({ ...job, [name]: value, isFolderTyped: job.isFolderTyped || name === "folder" });
  // Until the person names a folder, it is called as the game is.
  const folderName = value.replace(/[<>:"/\\|?*.]/g, "").trim();
  if (!job.isFolderTyped && folderName) setJob({ ...job, folder: job.folder.replace(/[^/\\]*$/, () => folderName) });
  showImport();
};
byId("keep-form").onsubmit = (event) => {
  event.preventDefault();
  keepDesign();
};
