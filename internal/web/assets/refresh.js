// Keeps the page current without a reload, which would lose the focus and what was typed.
"use strict";

const period = 10000;
const regions = (page) => [...page.querySelectorAll("[data-live]")];
const focusable = (region) => [...region.querySelectorAll("a, button, input, select, summary")];
// As the server sent them, since opening a <details> changes the live markup.
const served = new Map(regions(document).map((region) => [region.id, region.innerHTML]));

function replace(region, fresh) {
  const before = focusable(region);
  const focused = before.find((element) => element === document.activeElement);
  const caret = [focused?.selectionStart, focused?.selectionEnd];
  const alike = (element) => element.id === focused.id && element.href === focused.href;
  const kept = [...region.querySelectorAll("input[id], select[id], details[id]")];
  region.replaceChildren(...fresh.childNodes);
  for (const old of kept) {
    const element = document.getElementById(old.id);
    if (element) Object.assign(element, { value: old.value, open: old.open });
  }
  if (focused) {
    const twins = focusable(region).filter(alike);
    const twin = twins[before.filter(alike).indexOf(focused)] ?? twins[0] ?? region;
    twin.focus({ preventScroll: true });
    twin.setSelectionRange?.(...caret);
  }
}

async function refresh() {
  if (document.hidden) return;
  let fresh = [];
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(period) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    fresh = regions(page);
    document.title = page.title || document.title;
  } catch {
    // The notice below says so.
  }
  document.getElementById("offline").hidden = fresh.length > 0;
  for (const region of fresh) {
    if (served.get(region.id) !== region.innerHTML) {
      served.set(region.id, region.innerHTML);
      replace(document.getElementById(region.id), region);
    }
  }
}

setInterval(refresh, period);
document.addEventListener("visibilitychange", refresh);
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    document.getElementById("search").focus();
  }
});
