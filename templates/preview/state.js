// What the server last said, what the person has set, and the two ways to reach the server.

export const live = { state: { version: 0, errors: [], languages: [], choices: [] }, connection: 0, stopped: false };

// Names one reading of the design. A server that was started again counts from one.
export const reading = () => `${live.connection} ${live.state.version}`;

// The game that this window shows. It is in the address, so that Back and Forward work.
export const addressed = () => new URLSearchParams(location.hash.slice(1));

function stored(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key));
  } catch {
    return null;
  }
}

export const forOneGame = () => ({ find: "", places: {}, picks: [], large: null });

// Kept through a reload. The view and the game's language are also in the address, to be bookmarked.
export const kept = {
  tab: "pieces", lang: "", trim: false, safe: false, zoom: 0, folded: false, atShelf: false, game: null,
  ...forOneGame(),
  ...stored("sessionStorage", "printkit"),
  words: stored("localStorage", "printkit-words") ?? navigator.languages.join(),
};

export function keep() {
  const game = addressed().get("game");
  const address = new URLSearchParams({ ...(game && { game }), tab: kept.tab, lang: kept.lang });
  const isCurrent = !kept.atShelf && (!live.state.shelf || game === live.state.game);
  if (isCurrent && `#${address}` !== location.hash) history.replaceState(null, "", `#${address}`);
  try {
    sessionStorage.setItem("printkit", JSON.stringify(kept));
    localStorage.setItem("printkit-words", JSON.stringify(kept.words));
  } catch {
    // The browser forbids storage, so a reload will lose the place.
  }
}

export class Unreachable extends Error {}

async function request(path, options) {
  try {
    return await (await fetch(path, options)).json();
  } catch {
    throw new Unreachable();
  }
}

export const ask = (path, query = {}) => request(`${path}?${new URLSearchParams({ game: kept.game ?? "", words: kept.words, ...query })}`);

let orders = Promise.resolve();

// In the order given, so that a download follows the choices before it. Null if it was not carried out.
export function order(path, body) {
  const headers = { "X-Printkit-Token": live.state.token, "Content-Type": "application/json" };
  const options = { method: "POST", headers, body: JSON.stringify(body), referrerPolicy: "same-origin" };
  orders = orders.then(() => request(path, options)).catch(() => null);
  return orders;
}

// Modules tell the page what the person did, and need not import it.
export const announce = (name, detail) => dispatchEvent(new CustomEvent(name, { detail }));
