// Keeps the page current by patching all of it, but for the values of a form that is being edited.
// Rows and cards have ids, so the focus, a selection and the reader's place stay with their own items.
"use strict";

const period = 5000;
const slow = 7000; // the page then says that it may be out of date, and goes on waiting
const patience = 45000; // longer than the server lets a request wait its turn
let etag = document.body.dataset.etag;
let asking = false;
let askAgain = false;

function isEdited(control) {
  if (control === document.activeElement) return true;
  if (control.matches("input")) return control.value !== control.defaultValue;
  return control.selectedIndex !== Math.max(0, [...control.options].findIndex((option) => option.defaultSelected));
}

// sayings has what each item says, less the ages, which change with no news.
function sayings() {
  return new Map([...document.querySelectorAll("[data-item]")].map((item) =>
    [item.id, item.textContent.replace(/<?\d+ ?(min|days|[dhm])\b|line \d+|\s/g, "")]));
}

function isFolded(element) {
  return Boolean(element.closest("details:not([open]) > :not(summary)"));
}

// commonest is the first of those that occur most often.
function commonest(values) {
  const count = (value) => values.filter((each) => each === value).length;
  return values.reduce((best, value) => (count(value) > count(best) ? value : best), values[0]);
}

// holdPlace returns a function that scrolls back to what the reader was looking at.
function holdPlace() {
  const main = document.getElementById("main");
  const top = (element) => element.getBoundingClientRect().top;
  const underBar = document.querySelector(".status").getBoundingClientRect().bottom - 1;
  const inView = (element) => element && element !== main && main.contains(element) && !isFolded(element) &&
    element.getBoundingClientRect().bottom > underBar && top(element) < innerHeight;
  const selected = getSelection().isCollapsed ? null : getSelection().anchorNode.parentElement;
  const inHand = [document.activeElement, selected].filter((element) => inView(element) && top(element) >= 0);
  const seen = scrollY > 0 ? [...main.querySelectorAll("[data-item], .head, .incident > *")].filter(inView) : [];
  const before = new Map([...inHand, ...seen].map((element) => [element, top(element)]));
  return () => {
    // What is in hand decides. Otherwise most of what began in view does, since one row may have moved far.
    // Where nothing began in view, as inside a tall remedy, the innermost thing around the view does.
    const shifts = (elements) => elements.filter((each) => each.isConnected).map((each) => top(each) - before.get(each));
    scrollBy(0, shifts(inHand)[0] ?? commonest(shifts(seen.filter((each) => before.get(each) >= underBar))) ?? shifts(seen).at(-1) ?? 0);
  };
}

// successors has the items that follow an element in each list that it is in, nearest first.
function successors(element) {
  const found = [];
  for (let outer = element; outer?.parentElement?.closest("main"); outer = outer.parentElement) {
    for (let next = outer.nextElementSibling; next; next = next.nextElementSibling) if (next.id) found.push(next);
  }
  return found;
}

// holdHands returns a function that gives back the focus and the selection, which a row loses when it is moved.
function holdHands() {
  const focused = document.activeElement;
  const heirs = successors(focused);
  const { anchorNode, anchorOffset, focusNode, focusOffset, isCollapsed } = getSelection();
  const text = String(getSelection());
  return () => {
    // If it has gone, the next Tab goes into what followed it. A Copy button never inherits the focus, or Enter would copy another command.
    const heir = focused.isConnected ? focused : heirs.find((each) => each.isConnected);
    if (heir && heir !== focused) heir.tabIndex = -1;
    if (heir && document.activeElement !== heir) heir.focus({ preventScroll: true });
    if (isCollapsed || String(getSelection()) === text) return;
    if (!anchorNode.isConnected || !focusNode.isConnected) return getSelection().removeAllRanges();
    const within = (node, offset) => Math.min(offset, node.length ?? node.childNodes.length);
    getSelection().setBaseAndExtent(anchorNode, within(anchorNode, anchorOffset), focusNode, within(focusNode, focusOffset));
  };
}

function patch(id, page) {
  Idiomorph.morph(document.getElementById(id), page.getElementById(id), {
    restoreFocus: false,
    callbacks: {
      beforeNodeMorphed: (old) => !(old.matches?.("input:not([type=hidden]), select") && isEdited(old)),
      beforeAttributeUpdated: (name, element) => name !== "open" && !(name === "tabindex" && element === document.activeElement),
    },
  });
}

// follow takes up the URL under which a page names what it shows more exactly.
function follow(page) {
  const url = page.body.dataset.refresh;
  if (url) history.replaceState(null, "", url + location.hash);
}

// show patches in one step, so that the page is never of two commits.
// While the index cannot answer it keeps the rest, dimmed, so that the reader's place survives.
function show(page) {
  const outage = Boolean(page.getElementById("outage"));
  const keep = outage && !document.querySelector(".problem");
  const before = sayings();
  document.getElementById("offline").hidden = true;
  dress(page);
  document.title = page.title;
  document.body.classList.toggle("stale", keep);
  patch("status", page);
  if (keep) return;
  follow(page);
  patch("main", page);
  for (const [id, saying] of sayings()) {
    if (before.size && before.get(id) !== saying) document.getElementById(id).classList.add("changed");
  }
}

function doubt() {
  etag = "";
  document.getElementById("offline").hidden = false;
  document.body.classList.add("stale");
  document.title = document.title.replace(/^(\(.*?\) )?/, "(?) ");
  const lag = document.getElementById("lag");
  if (lag?.matches(".active")) Object.assign(lag, { className: "badge waiting", textContent: "lag not known now" });
}

// steadily makes a change without moving what the reader has in view or in hand.
function steadily(change) {
  const putBack = [holdHands(), holdPlace()];
  change();
  for (const each of putBack) each();
}

// fetchPage gives null if the page is as it was, and fails unless the answer is one of ours.
async function fetchPage() {
  const unfolded = [...document.querySelectorAll(".incident[open]")].map((incident) => incident.id);
  const headers = { "Lanes-Zone": chosenZone(), "Lanes-Unfolded": unfolded.slice(-200).join(" "), ...(etag && { "If-None-Match": etag }) };
  const response = await fetch(location.href, { headers, cache: "no-store", signal: AbortSignal.timeout(patience) });
  if (response.status === 304) return null;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.getElementById("freshness")) throw new Error("a proxy answered");
  return page;
}

// A tab in the background asks too, as rarely as the browser allows, since its title has the count.
async function refresh() {
  askAgain = asking;
  if (asking) return;
  asking = true;
  const overdue = setTimeout(() => steadily(doubt), slow);
  const page = await fetchPage().catch(() => steadily(doubt));
  clearTimeout(overdue);
  asking = false;
  if (page) {
    etag = page.body.dataset.etag;
    steadily(() => show(page));
  }
  if (askAgain) refresh();
}

// unfoldTarget opens the incident that a link names.
function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.matches(".incident")) target.open = true;
}

follow(document);
unfoldTarget();
if (document.querySelector(`[data-zone]:not([data-zone="${chosenZone()}"])`)) refresh(); // only now is the reader's zone known
setInterval(refresh, period);
addEventListener("hashchange", unfoldTarget);
document.addEventListener("toggle", ({ target }) => target.open && target.querySelector(":scope > .unloaded") && refresh(), true);
document.addEventListener("visibilitychange", refresh);
document.addEventListener("animationend", ({ target }) => target.classList.remove("changed"));
document.documentElement.style.overflowAnchor = "none"; // holdPlace does that, in every browser
new ResizeObserver(([bar]) => document.documentElement.style.setProperty("--bar-height", `${bar.target.offsetHeight}px`)).observe(document.querySelector(".status"));
// Back shows the list that the server sent, so the controls must be as it sent them too.
addEventListener("pageshow", (event) => {
  if (event.persisted) for (const form of document.forms) form.reset();
});
