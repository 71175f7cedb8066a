// The pages of an import with their cuts, which a person corrects by dragging, typing or the keyboard.

import { byId, element, fill } from "./elements.js";
import { dragged, outlinePath, printedSize, withBox } from "./places.js";
import { store, stored } from "./state.js";
import { number, say } from "./words.js";

const SNAP_PIXELS = 5;
const DRAG_PIXELS = 3;
const KEY_STEP = 0.25;
const MOST_UNDONE = 100;
const HANDLES = ["n", "s", "e", "w", "nw", "ne", "sw", "se"];
const BOX_FIELDS = ["left", "top", "width", "height"];
const sheet = byId("import-sheet");
const fields = byId("cut-form").elements;

// The `upload` key, the `plan`, the `page` on show, and the id of the `selected` cut. A plan is never changed in place.
let editor = stored("sessionStorage", "printkit-cuts");
let earlierPlans = [];
// The cut that the fields were last filled from.
let fieldsShow = null;

export const currentPlan = () => editor?.plan;
const pageSize = (page = editor.page) => editor.plan.pages[page - 1];
const cutsOn = (page = editor.page) => editor.plan.places.filter((place) => place.page === page);
const selected = () => cutsOn().find(({ id }) => id === editor.selected) ?? cutsOn()[0];
const nextId = () => editor.plan.places.reduce((most, { id, back }) => Math.max(most, id, back ?? 0), 0) + 1;

function update(changes) {
  editor = { ...editor, ...changes };
  store("sessionStorage", "printkit-cuts", editor);
  showCuts();
}

export function openCuts(upload, plan) {
  earlierPlans = [];
  editor = null;
  byId("cut-form").reset();
  byId("correct-cut").open = false;
  update({ upload, plan, page: plan.places[0]?.page ?? 1, selected: null });
}

export function closeCuts() {
  editor = null;
  store("sessionStorage", "printkit-cuts", null);
}

// Changing the plan

function commit(changes, before = editor.plan) {
  earlierPlans = [...earlierPlans.slice(-MOST_UNDONE), before];
  update({ plan: { ...before, ...changes } });
}

function undo() {
  const wasOnCut = sheet.contains(document.activeElement);
  if (earlierPlans.length) update({ plan: earlierPlans.pop() });
  if (wasOnCut) focusCut();
}

// The cuts that a change is for: the selected one, or all of its size on this page or on every page.
function isAffected(place, chosen) {
  if (place.id === chosen.id) return true;
  const isAlike = [2, 3].every((side) => Math.abs(place.box[side] * place.scale - chosen.box[side] * chosen.scale) < 1);
  return isAlike && (fields.scope.value === "all" || fields.scope.value === "page" && place.page === chosen.page);
}

const changedPlaces = (change, plan = editor.plan, chosen = selected()) =>
  plan.places.map((place) => isAffected(place, chosen) ? change(place) : place);

// The other cuts move and grow by as much as the chosen one.
function placesWithBox(box, plan = editor.plan, chosen = selected()) {
  const wanted = withBox(chosen, box, pageSize()).box;
  const shifted = (place) => place.box.map((value, at) => value + (wanted[at] - chosen.box[at]) * chosen.scale / place.scale);
  return changedPlaces((place) => withBox(place, shifted(place), pageSize(place.page)), plan, chosen);
}

function roleOf(page) {
  if (editor.plan.skipped.includes(page)) return "skip";
  const sides = new Set(cutsOn(page).map(({ side }) => side));
  if (sides.size > 1) return "mixed";
  return [...sides][0] ?? "empty";
}

function setRole(role) {
  const { plan, page } = editor;
  const skipped = plan.skipped.filter((each) => each !== page);
  if (role === "skip") return commit({ skipped: [...skipped, page] });
  // A page to fold has both sides, which skipping it for a while must not lose.
  const hasBoth = new Set(cutsOn().map(({ side }) => side)).size > 1;
  if (hasBoth && roleOf(page) === "skip") return commit({ skipped });
  const onSide = (place) => place.page === page && place.side !== role ? { ...place, side: role, back: null } : place;
  const places = plan.places.map(onSide);
  if (!cutsOn().length) places.push(...borrowedCuts(role));
  commit({ skipped, places });
}

// For a page where none were found: those of the nearest page with some, mirrored if one side is the other's back.
function borrowedCuts(side) {
  const { plan, page } = editor;
  const distance = (place) => Math.abs(place.page - page + 0.1);
  const nearest = plan.places.toSorted((one, other) => distance(one) - distance(other))[0];
  if (!nearest || Math.abs(pageSize(nearest.page).width - pageSize().width) > 1) return [{ ...newCut(), side }];
  return cutsOn(nearest.page).map((place, at) => {
    const [x, y, width, height] = place.box;
    const left = place.side === side ? x : pageSize().width - x - width;
    return withBox({ ...place, id: nextId() + at, page, side, back: null, copies: 1 }, [left, y, width, height], pageSize());
  });
}

// Like the selected one, in the middle of the page.
function newCut() {
  const { width, height } = pageSize();
  const model = selected() ?? { box: [0, 0, 63, 88], shape: "rect", turn: 0, side: "front", scale: 1 };
  const [, , wide, high] = model.box;
  const cut = { ...model, id: nextId(), page: editor.page, back: null, copies: 1 };
  return withBox(cut, [(width - wide) / 2, (height - high) / 2, wide, high], pageSize());
}

function addCut(cut, before = editor.plan) {
  editor.selected = cut.id;
  commit({ places: [...before.places, cut], skipped: before.skipped.filter((page) => page !== cut.page) }, before);
  focusCut();
}

function removeCut() {
  const chosen = selected();
  if (chosen) commit({ places: editor.plan.places.filter((place) => !isAffected(place, chosen)) });
}

// Takes a plan from the server: all of it, or the cuts of one `page`.
export function replacePlan({ places, options }, page) {
  if (!page) return commit({ places, options });
  const side = roleOf(page) === "back" ? "back" : "front";
  const found = places.filter((place) => place.page === page).map((place, at) => ({ ...place, id: nextId() + at, side, back: null }));
  const all = [...editor.plan.places.filter((place) => place.page !== page), ...found].sort((one, other) => one.page - other.page);
  commit({ places: all, skipped: editor.plan.skipped.filter((each) => each !== page) });
}

// Showing

const pictureOf = (page, size) => `/import/${editor.upload}/${page}-${size}.png`;
const focusCut = () => sheet.querySelector(".cut.selected")?.focus();

function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function cutElement(id) {
  const outline = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, svg("path", { class: "casing" }), svg("path", {}));
  const handles = HANDLES.map((edges) => element("i", { className: `handle ${edges}`, edges }));
  return element("div", { className: "cut", role: "option", cutId: id }, outline, element("b"), ...handles);
}

function showSheet() {
  const { width, height } = pageSize();
  const zoom = Number(byId("import-zoom").value);
  sheet.style.setProperty("--ratio", width / height);
  sheet.style.setProperty("--zoom", zoom);
  sheet.classList.toggle("skipped", roleOf(editor.page) === "skip");
  const src = pictureOf(editor.page, zoom > 2 ? "huge" : "large");
  // A new element, so that the last page's picture never lies under this page's cuts.
  fill(byId("import-picture"), src, () => [element("img", { src, alt: "", draggable: false })]);
  const cuts = cutsOn();
  const chosen = selected();
  fill(byId("cuts"), [editor.upload, cuts.map(({ id }) => id)], () => cuts.map(({ id }) => cutElement(id)));
  for (const [at, cut] of cuts.entries()) {
    const shown = byId("cuts").children[at];
    const shares = cut.box.map((value, index) => `${100 * value / (index % 2 ? height : width)}%`);
    Object.assign(shown.style, Object.fromEntries(BOX_FIELDS.map((name, index) => [name, shares[index]])));
    Object.assign(shown, { tabIndex: cut === chosen ? 0 : -1, ariaSelected: cut === chosen, ariaLabel: `${say("cut")} ${number(at + 1)}, ${say(cut.side)}` });
    shown.classList.toggle("selected", cut === chosen);
    shown.classList.toggle("affected", isAffected(cut, chosen));
    shown.classList.toggle("back", cut.side === "back");
    for (const path of shown.querySelectorAll("path")) path.setAttribute("d", outlinePath(cut));
    const tag = shown.querySelector("b");
    const copies = cut.copies > 1 ? ` × ${number(cut.copies)}` : "";
    // The arrow points to the top of the piece.
    tag.textContent = `↑ ${cut.side === "back" ? say("back") : number(at + 1) + copies}`;
    tag.style.rotate = `${cut.turn}deg`;
  }
}

function showPages() {
  const { plan, upload } = editor;
  fill(byId("import-pages"), upload, () => plan.pages.map(({ file }, at) => element("label", { title: file },
    element("input", { type: "radio", name: "import-page", value: at + 1, onchange: () => update({ page: at + 1 }) }),
    element("img", { loading: "lazy", src: pictureOf(at + 1, "small"), alt: "" }),
    element("small"))));
  const byPage = Map.groupBy(plan.places, ({ page }) => page);
  for (const [at, label] of [...byId("import-pages").children].entries()) {
    const cuts = byPage.get(at + 1) ?? [];
    let role = cuts.every(({ side }) => side === "back") ? "back" : "front";
    if (!cuts.length || plan.skipped.includes(at + 1)) role = "skip";
    const text = `${number(at + 1)}: ${say(`role_${role}`)}`;
    if (label.lastChild.textContent !== text) Object.assign(label, { className: role }).lastChild.textContent = text;
    label.firstChild.checked = at + 1 === editor.page;
  }
}

function showFields() {
  const role = roleOf(editor.page);
  for (const input of byId("page-role").elements) input.checked = input.value === (role === "empty" ? "skip" : role);
  byId("page-name").replaceChildren(`${say("page_word")} ${number(editor.page)} `, element("small", {}, element("bdi", {}, pageSize().file)));
  const cut = selected();
  byId("cut-fields").hidden = !cut;
  byId("undo").ariaDisabled = !earlierPlans.length;
  if (!cut) return;
  byId("cut-name").textContent = `${say("cut")} ${number(cutsOn().indexOf(cut) + 1)}`;
  const values = { shape: cut.shape, side: cut.side, copies: cut.copies };
  for (const [at, name] of BOX_FIELDS.entries()) values[name] = Math.round(cut.box[at] * cut.scale * 100) / 100;
  // Not while a number is half typed, since the page is redrawn for other reasons too.
  const stamp = JSON.stringify([editor.upload, cut]);
  if (fieldsShow === stamp && document.activeElement.form === byId("cut-form")) return;
  fieldsShow = stamp;
  for (const [name, value] of Object.entries(values)) fields[name].value = value;
}

// Pieces of each size become a set of their own, so a cut that is slightly off shows here.
function showTotals() {
  const { places, skipped } = editor.plan;
  const used = places.filter(({ page }) => !skipped.includes(page));
  const counts = new Map();
  for (const place of used.filter(({ side }) => side === "front")) {
    const size = printedSize(place).map((side) => side.toLocaleString(document.documentElement.lang)).join(" × ");
    counts.set(size, (counts.get(size) ?? 0) + place.copies);
  }
  const lines = [...counts].map(([size, count]) => `${say("tab_pieces")}: ${number(count)} (${size} ${say("mm")})`);
  lines.push(`${say("role_back")}: ${number(used.filter(({ side }) => side === "back").length)}`);
  fill(byId("import-totals"), lines, () => lines.map((line) => element("li", {}, line)));
}

export function showCuts() {
  if (!editor) return;
  showPages();
  showSheet();
  showFields();
  showTotals();
}

// The pointer

sheet.onpointerdown = (down) => {
  const cutId = down.target.closest(".cut")?.cutId;
  const wasSelected = cutId === selected()?.id;
  if (down.button) return;
  if (cutId !== undefined) update({ selected: cutId });
  // A finger scrolls the page, unless it is on the cut that was selected already.
  if (down.pointerType === "touch" && (cutId === undefined || !wasSelected)) return;
  const before = editor.plan;
  const frame = sheet.getBoundingClientRect();
  const millimetres = pageSize().width / frame.width;
  const start = [(down.clientX - frame.left) * millimetres, (down.clientY - frame.top) * millimetres];
  // A drag on the bare page draws a new cut.
  const chosen = cutId === undefined ? newCut() : selected();
  const others = cutsOn().filter((cut) => cutId === undefined || !isAffected(cut, chosen)).map(({ box }) => box);
  let places = null;
  sheet.setPointerCapture(down.pointerId);
  sheet.onpointermove = (move) => {
    const pixels = [move.clientX - down.clientX, move.clientY - down.clientY];
    if (!places && Math.hypot(...pixels) < DRAG_PIXELS) return;
    const shift = pixels.map((each) => each * millimetres);
    const reach = move.altKey ? 0 : SNAP_PIXELS * millimetres;
    if (cutId === undefined) {
      const edges = (shift[0] < 0 ? "w" : "e") + (shift[1] < 0 ? "n" : "s");
      places = [...before.places, withBox(chosen, dragged([...start, 0, 0], edges, shift, others, reach), pageSize())];
    } else {
      places = placesWithBox(dragged(chosen.box, down.target.edges ?? "", shift, others, reach), before, chosen);
    }
    editor = { ...editor, plan: { ...before, places }, selected: chosen.id };
    showSheet();
    showFields();
  };
  sheet.onlostpointercapture = () => {
    sheet.onpointermove = sheet.onlostpointercapture = null;
    if (!places) return;
    if (cutId !== undefined) commit({ places }, before);
    else if (Math.min(...places.at(-1).box.slice(2)) > 5) addCut(places.at(-1), before);
    else update({ plan: before });
  };
};

// The keyboard and the fields

function selectNeighbour(step) {
  const cuts = cutsOn();
  update({ selected: cuts.at((cuts.indexOf(selected()) + step) % cuts.length).id });
}

byId("cuts").addEventListener("focusin", () => byId("correct-cut").open = true);
byId("cuts").onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const arrow = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] }[event.key];
  if (arrow) {
    const box = [...selected().box];
    box[arrow[0] + (event.shiftKey ? 2 : 0)] += arrow[1] * KEY_STEP / selected().scale;
    commit({ places: placesWithBox(box) });
  } else if (event.key === "PageDown" || event.key === "PageUp") selectNeighbour(event.key === "PageUp" ? -1 : 1);
  else if (event.key === "Delete" || event.key === "Backspace") removeCut();
  else return;
  event.preventDefault();
  focusCut();
};
byId("importing").addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=radio], [type=range])");
  if (editor && !isTyping && (event.ctrlKey || event.metaKey) && event.code === "KeyZ") undo();
});

byId("cut-form").onsubmit = (event) => event.preventDefault();
byId("cut-form").onchange = ({ target }) => {
  const { name, value } = target;
  if (!target.checkValidity()) {
    fieldsShow = null;
    showFields();
  } else if (BOX_FIELDS.includes(name)) {
    commit({ places: placesWithBox(selected().box.with(BOX_FIELDS.indexOf(name), value / selected().scale)) });
  } else if (name === "shape") {
    commit({ places: changedPlaces((place) => withBox({ ...place, shape: value }, place.box, pageSize(place.page))) });
  } else if (name === "side") {
    commit({ places: changedPlaces((place) => ({ ...place, side: value, back: null })) });
  } else if (name === "copies") {
    commit({ places: changedPlaces((place) => ({ ...place, copies: Number(value) })) });
  } else showSheet();
};
byId("turn-cut").onclick = () => commit({ places: changedPlaces((place) => ({ ...place, turn: (place.turn + 90) % 360 })) });
byId("remove-cut").onclick = removeCut;
byId("previous-cut").onclick = () => selectNeighbour(-1);
byId("next-cut").onclick = () => selectNeighbour(1);
byId("add-cut").onclick = () => addCut(newCut());
byId("undo").onclick = undo;
byId("page-role").onchange = ({ target }) => setRole(target.value);
byId("import-zoom").oninput = () => {
  showSheet();
  sheet.querySelector(".selected")?.scrollIntoView({ block: "nearest", inline: "nearest" });
};
addEventListener("show-page", ({ detail }) => {
  update({ page: detail });
  byId("import-pages").querySelector(":checked").focus();
});
