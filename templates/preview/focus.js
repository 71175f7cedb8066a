// Keeps the keyboard's place: the focus is never dropped when the page is redrawn, nor hidden under a bar.

import { byId } from "./elements.js";

let last = null;

const canFocus = (each) => each.isConnected && each.checkVisibility() && !each.matches(":disabled");
// What a control has in common with the one that replaces it.
const signature = (each) => JSON.stringify([each.tagName, each.name, each.value, each.ariaLabel ?? each.textContent]);

function ancestors(each) {
  return each.parentElement ? [each.parentElement, ...ancestors(each.parentElement)] : [];
}

// To the control's replacement; or else to the nearest part of the page that is still there.
function restore() {
  if (!last || canFocus(last.control)) return;
  const { activeElement } = document;
  if (activeElement !== document.body && activeElement !== last.control) return;
  const around = last.ancestors.filter(canFocus);
  const controls = [...around[0].querySelectorAll("button, input, select, a[href]")].filter(canFocus);
  const twin = controls.find((each) => signature(each) === last.signature);
  const part = around.find((each) => each.matches("[tabindex], dialog"));
  const view = [...document.querySelectorAll("[role=tabpanel], body > section")].find(canFocus);
  (twin ?? part ?? view)?.focus({ preventScroll: true });
}

addEventListener("focusin", ({ target }) => {
  last = { control: target, signature: signature(target), ancestors: ancestors(target) };
});
addEventListener("pointerdown", () => last = null);
new MutationObserver(restore).observe(document.body, { subtree: true, childList: true, attributeFilter: ["hidden", "disabled"] });

// The browser scrolls a focused control clear of these heights.
for (const [bar, property] of [[document.querySelector("header"), "--header"], [byId("dock"), "--dock"]]) {
  new ResizeObserver(() => document.documentElement.style.setProperty(property, `${bar.offsetHeight}px`)).observe(bar);
}
