// This script makes Back and reload return to the sections that the reader had unfolded and the item they were reading.
// The browser alone would restore only a pixel offset, in a page that is folded again and may have gained or lost
// items.
"use strict";

function storageKey() {
  return location.pathname + location.search;
}

// leavePlace saves which sections are open, where the visible items are, and what has the focus. The focused item is
// saved first, so that returnTo prefers it.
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
    // Storage can be forbidden or full. The reader then gets only the browser's own scroll restoration.
  }
}

function storedPlace() {
  try {
    return JSON.parse(sessionStorage.getItem(storageKey()));
  } catch {
    return null;
  }
}

// returnTo restores a place that leavePlace saved: the open sections, the scroll position and the focus.
function returnTo(place) {
  for (const [id, open] of place.open) document.getElementById(id)?.toggleAttribute("open", open);
  removeRoom();
  const [id, top] = place.tops.find(([id]) => document.getElementById(id)) ?? [];
  if (id) scrollExactly(topOf(document.getElementById(id)) - top);
  document.getElementById(place.focus)?.focus({ preventScroll: true });
}

addEventListener("pagehide", leavePlace);
addEventListener("pageshow", async (event) => {
  // A page from the back-forward cache shows the list that the server sent, so its filters are reset to match that
  // list.
  if (event.persisted) for (const form of document.forms) form.reset();
  const place = !event.persisted && performance.getEntriesByType("navigation")[0]?.type !== "navigate" && storedPlace();
  if (!place) return;
  returnTo(place);
  // The place is restored again after a refresh, since the bodies of the later incidents have yet to be fetched, and
  // the browser scrolls once more after this event.
  await refresh();
  returnTo(place);
});
