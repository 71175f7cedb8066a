// The host's dialog for a new game: the variant, and who has each seat.

import { ask, live, post } from "./state.js";
import { byId, element, hasPhrase, number, say, sayText } from "./things.js";

let variants = [];
let seats = [];

const variant = () => variants.find(({ name }) => name === byId("variant").value) ?? variants[0];
const named = (kind, name) => (hasPhrase(`${kind}_${name}`) ? sayText(`${kind}_${name}`) : name);

function showErrors(errors = []) {
  const lines = errors.map((error) => element("p", { dir: "ltr" }, error));
  byId("setup-errors").replaceChildren(...(lines.length ? [element("b", {}, ...say("cannot_play")), ...lines] : []));
}

export async function openSetup() {
  const offer = await ask("offer");
  variants = offer.variants ?? [];
  seats = structuredClone(live.state.seats ?? [{ player: "person", name: "" }]);
  if (!live.state.seats) seats.push({ name: "" }, { name: "" });
  showErrors(offer.errors);
  byId("setup-choices").hidden = byId("start").hidden = !variants.length;
  byId("continue").hidden = !offer.can_continue;
  byId("close-setup").hidden = !live.state.seats;
  showSetup();
  byId("setup").showModal();
}

function seatElement(seat, index) {
  const label = sayText("seat_n", { n: index + 1 });
  const kinds = variant().bots.map((bot) => new Option(sayText("bot", { name: named("bot", bot) }), bot));
  const kind = element("select", { ariaLabel: label }, new Option(sayText("person"), "person"), ...kinds);
  const name = element("input", { value: seat.name, maxLength: 30, placeholder: sayText("name"), ariaLabel: `${label}: ${sayText("name")}` });
  kind.value = seat.player;
  kind.onchange = () => (seat.player = kind.value);
  name.oninput = () => (seat.name = name.value);
  return element("div", {}, element("span", { className: "disc" }, number(index + 1)), kind, name);
}

export function showSetup(count = seats.length) {
  if (!variants.length) return;
  const { name: chosen, bots, range: [least, most] } = variant();
  byId("variant").replaceChildren(...variants.map(({ name }) => new Option(named("variant", name), name, false, name === chosen)));
  byId("for-variant").hidden = variants.length < 2;
  seats = Array.from({ length: Math.min(Math.max(count, least), most) }, (_, index) => seats[index] ?? { name: "" });
  for (const seat of seats) {
    if (seat.player !== "person" && !bots.includes(seat.player)) seat.player = bots[0];
  }
  const counts = Array.from({ length: most - least + 1 }, (_, index) => least + index);
  byId("players").replaceChildren(...counts.map((each) => new Option(number(each), each, false, each === seats.length)));
  byId("setup-seats").replaceChildren(...seats.map(seatElement));
}

async function begin(path, body) {
  byId("start").disabled = byId("continue").disabled = true;
  const answer = await post(path, body);
  byId("start").disabled = byId("continue").disabled = false;
  showErrors(answer ? answer.errors : [sayText("disconnected")]);
  if (answer && !answer.errors) byId("setup").close();
}

byId("variant").onchange = () => showSetup(Math.max(seats.length, 2));
byId("players").onchange = () => showSetup(Number(byId("players").value));
byId("start").onclick = () => begin("start", { variant: variant().name, seats });
byId("continue").onclick = () => begin("continue");
byId("close-setup").onclick = () => byId("setup").close();
