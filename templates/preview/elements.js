// Every string reaches the page through `append`, as text: nothing is ever parsed as HTML.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const heading = (name, note, ...more) =>
  element("h2", {}, element("bdi", {}, name), " ", element("small", {}, note), ...more);

export const notice = (text) => element("p", { className: "empty" }, text);

const drawnFrom = new WeakMap();

// Left alone while `data` is the same, so that focus stays and a screen reader does not start again.
export function fill(holder, data, children) {
  const key = JSON.stringify([document.documentElement.lang, data]);
  if (drawnFrom.get(holder) !== key) holder.replaceChildren(...children());
  drawnFrom.set(holder, key);
}
