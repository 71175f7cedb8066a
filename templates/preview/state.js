// What the server last said, what the person has set, and the two ways to reach the server.

export const live = { state: { version: 0, errors: [], languages: [], choices: [] }, connection: 0, stopped: false };

// Names one reading of the design. A server that was started again counts from one.
export const reading = () => `${live.connection} ${live.state.version}`;

// The game that this window shows. It is in the address, so that Back and Forward work.
export const addressed = () => new URLSearchParams(location.hash.slice(1));

export function stored(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key));
  } catch {
    return null;
  }
}

export function store(storage, key, value) {
  try {
    window[storage].setItem(key, JSON.stringify(value));
  } catch {
    // The browser forbids storage, so a reload will lose the place.
  }
}

export const forOneGame = () => ({ find: "", places: {}, picks: [], large: null });

// Kept through a reload. `screen` is "shelf", "import" or "game".
// The view and the game's language are also in the address, to be bookmarked.
export const kept = {
  tab: "pieces", lang: "", trim: false, safe: false, zoom: 0, folded: false, screen: "game", game: null,
  ...forOneGame(),
  ...stored("sessionStorage", "printkit"),
  words: stored("localStorage", "printkit-words") ?? navigator.languages.join(),
};

export function keep() {
  const game = addressed().get("game");
  const address = new URLSearchParams({ ...(game && { game }), tab: kept.tab, lang: kept.lang });
  const isCurrent = kept.screen === "game" && (!live.state.shelf || game === live.state.game);
  if (isCurrent && `#${address}` !== location.hash) history.replaceState(null, "", `#${address}`);
  store("sessionStorage", "printkit", kept);
  store("localStorage", "printkit-words", kept.words);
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

// `body` is a file, or else is sent as JSON. Null if it was not carried out.
export function post(path, body, query = {}) {
  const headers = { "X-Printkit-Token": live.state.token };
  const options = { method: "POST", headers, body: body instanceof Blob ? body : JSON.stringify(body), referrerPolicy: "same-origin" };
  return request(`${path}?${new URLSearchParams(query)}`, options).catch(() => null);
}

let orders = Promise.resolve();

// In the order given, so that a download follows the choices before it.
export function order(path, body) {
  orders = orders.then(() => post(path, body));
  return orders;
}

// Modules tell the page what the person did, and need not import it.
export const announce = (name, detail) => dispatchEvent(new CustomEvent(name, { detail }));
