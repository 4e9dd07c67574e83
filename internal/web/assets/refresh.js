// Keeps the page current by patching it. Whatever is under the user's hands stays as it is, and where it is.
"use strict";

const period = 10000;
let composing = false;

function dropDownIsOpen() {
  const focused = document.activeElement;
  if (!focused?.matches("select")) return false;
  return CSS.supports("selector(:open)") ? focused.matches(":open") : true;
}

function isEdited(form) {
  return [...form.elements].some((control) =>
    control.matches("select")
      ? control.selectedIndex !== Math.max(0, [...control.options].findIndex((option) => option.defaultSelected))
      : control.matches("input") && control.value !== control.defaultValue);
}

// inUse lists the parts of the page that must not change: a form being filled in, and what has the focus or the selection.
function inUse(main) {
  const focused = document.activeElement;
  const parts = [...main.querySelectorAll("form")].filter((form) => form.contains(focused) || isEdited(form));
  if (focused !== main && main.contains(focused) && !focused.closest("form")) parts.push(focused.closest(".card") ?? focused);
  const selection = getSelection();
  if (!selection.isCollapsed) {
    parts.push(...[...main.querySelectorAll(".card, h1, .lead, .notice")].filter((part) => selection.containsNode(part, true)));
  }
  return parts;
}

// patch reports whether it kept back a change.
function patch(region, fresh, parts) {
  let keptBack = false;
  Idiomorph.morph(region, fresh, {
    restoreFocus: false,
    callbacks: {
      beforeNodeMorphed(old, next) {
        if (!parts.includes(old)) return true;
        keptBack ||= !old.matches("form") && old.textContent !== next.textContent;
        return false;
      },
      beforeNodeRemoved(old) {
        const used = parts.some((part) => old.contains(part));
        keptBack ||= used;
        return !used;
      },
      beforeAttributeUpdated: (name) => name !== "open",
    },
  });
  return keptBack;
}

// doubt takes the green off a page that is not known to be current.
function doubt(why) {
  const lag = document.getElementById("lag");
  if (lag?.matches(".active")) {
    lag.className = "badge waiting";
    lag.textContent = why;
  }
}

async function refresh() {
  if (document.hidden) return;
  let page;
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(period) });
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    // The notice says so.
  }
  const answered = Boolean(page?.getElementById("freshness"));
  document.getElementById("offline").hidden = answered;
  if (!answered) return doubt("lag not known now");

  const main = document.getElementById("main");
  const anchor = document.activeElement !== main && main.contains(document.activeElement) ? document.activeElement : inUse(main)[0];
  const top = anchor?.getBoundingClientRect().top;
  document.title = page.title;
  const freshness = document.getElementById("freshness");
  if (getSelection().isCollapsed || !getSelection().containsNode(freshness, true)) patch(freshness, page.getElementById("freshness"), []);
  // Even a shift of the layout would shut a drop-down, or move an input method's window.
  const mustWait = composing || dropDownIsOpen();
  const fresh = page.getElementById("main");
  if (mustWait ? main.textContent !== fresh.textContent : patch(main, fresh, inUse(main))) doubt("an update waits until you are done");
  if (anchor) scrollBy(0, anchor.getBoundingClientRect().top - top);
}

setInterval(refresh, period);
document.addEventListener("visibilitychange", refresh);
document.addEventListener("compositionstart", () => (composing = true));
document.addEventListener("compositionend", () => (composing = false));
// Back shows the list that the server sent, so the controls must be as it sent them too.
addEventListener("pageshow", (event) => {
  if (event.persisted) for (const form of document.forms) form.reset();
});
