// Has Back and a reload return to what the reader had unfolded and was reading. The browser would restore
// only a number of pixels, in a page that is folded again and may have gained or lost items since.
"use strict";

function storageKey() {
  return location.pathname + location.search;
}

// leavePlace stores which sections are open, and where the items in view are. The item that was last used comes first.
function leavePlace() {
  const used = document.activeElement.closest("[data-item]");
  const items = [used, ...document.querySelectorAll("[data-item]")].filter(isInView);
  const place = {
    open: [...document.querySelectorAll("main details[id]")].map((details) => [details.id, details.open]),
    tops: scrollY > 0 ? items.map((item) => [item.id, topOf(item)]) : [],
    focus: document.activeElement.id,
  };
  try {
    sessionStorage.setItem(storageKey(), JSON.stringify(place));
  } catch {
    // Storage can be forbidden or full, and the browser then does what it can.
  }
}

function storedPlace() {
  try {
    return JSON.parse(sessionStorage.getItem(storageKey()));
  } catch {
    return null;
  }
}

function returnTo(place) {
  for (const [id, open] of place.open) document.getElementById(id)?.toggleAttribute("open", open);
  removeRoom();
  const [id, top] = place.tops.find(([id]) => document.getElementById(id)) ?? [];
  if (id) scrollExactly(topOf(document.getElementById(id)) - top);
  document.getElementById(place.focus)?.focus({ preventScroll: true });
}

addEventListener("pagehide", leavePlace);
addEventListener("pageshow", async (event) => {
  // Back shows the list that the server sent, so the controls must be as it sent them too.
  if (event.persisted) for (const form of document.forms) form.reset();
  const place = !event.persisted && performance.getEntriesByType("navigation")[0]?.type !== "navigate" && storedPlace();
  if (!place) return;
  returnTo(place);
  // The bodies of the later incidents have yet to be fetched, and the browser scrolls once more after this event.
  await refresh();
  returnTo(place);
});
