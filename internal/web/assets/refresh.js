// Keeps the page current by patching all of it, but for the values of a form that is being edited.
// Rows and cards have ids, so the focus, a selection and the reader's place stay with their own items.
"use strict";

const period = 5000;
const patience = 45000; // longer than the server lets a request wait its turn
let etag = document.body.dataset.etag;
let asking = false;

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

// holdPlace returns a function that scrolls back to what the reader was looking at.
function holdPlace() {
  const main = document.getElementById("main");
  const top = (element) => element.getBoundingClientRect().top;
  const inView = (element) => element && element !== main && main.contains(element) && top(element) >= 0 && top(element) < innerHeight;
  const selected = getSelection().isCollapsed ? null : getSelection().anchorNode.parentElement;
  const inHand = [document.activeElement, selected].filter(inView);
  const seen = scrollY > 0 ? [...main.querySelectorAll("[data-item], .head")].filter(inView) : [];
  const before = new Map([...inHand, ...seen].map((element) => [element, top(element)]));
  return () => {
    // What is in hand decides. Otherwise most of what was in view does, since one row may have moved far.
    const shifts = (elements) => elements.filter((each) => each.isConnected).map((each) => top(each) - before.get(each));
    const common = shifts(seen).sort((a, b) => a - b);
    scrollBy(0, shifts(inHand)[0] ?? common[common.length >> 1] ?? 0);
  };
}

// holdHands returns a function that gives back the focus and the selection, which a row loses when it is moved.
function holdHands() {
  const focused = document.activeElement;
  const { anchorNode, anchorOffset, focusNode, focusOffset, isCollapsed } = getSelection();
  const text = String(getSelection());
  return () => {
    if (focused.isConnected && document.activeElement !== focused) focused.focus({ preventScroll: true });
    if (isCollapsed || String(getSelection()) === text || !anchorNode.isConnected || !focusNode.isConnected) return;
    const within = (node, offset) => Math.min(offset, node.length ?? node.childNodes.length);
    getSelection().setBaseAndExtent(anchorNode, within(anchorNode, anchorOffset), focusNode, within(focusNode, focusOffset));
  };
}

function patch(id, page) {
  Idiomorph.morph(document.getElementById(id), page.getElementById(id), {
    restoreFocus: false,
    callbacks: {
      beforeNodeMorphed: (old) => !(old.matches?.("input:not([type=hidden]), select") && isEdited(old)),
      beforeAttributeUpdated: (name) => name !== "open",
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
  document.body.classList.add("stale");
  document.title = document.title.replace(/^(\(.*?\) )?/, "(?) ");
  const lag = document.getElementById("lag");
  if (lag?.matches(".active")) Object.assign(lag, { className: "badge waiting", textContent: "lag not known now" });
}

// A tab in the background asks too, as rarely as the browser allows, since its title has the count.
async function refresh() {
  if (asking) return;
  asking = true;
  let page;
  try {
    const response = await fetch(location.href, { headers: etag ? { "If-None-Match": etag } : {}, cache: "no-store", signal: AbortSignal.timeout(patience) });
    if (response.status === 304) return;
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    // The notice says so.
  } finally {
    asking = false;
  }
  const answered = Boolean(page?.getElementById("freshness"));
  const putBack = [holdHands(), holdPlace()];
  etag = answered ? page.body.dataset.etag : "";
  document.getElementById("offline").hidden = answered;
  if (answered) show(page);
  else doubt();
  for (const each of putBack) each();
}

follow(document);
setInterval(refresh, period);
document.addEventListener("visibilitychange", refresh);
document.addEventListener("animationend", ({ target }) => target.classList.remove("changed"));
document.documentElement.style.overflowAnchor = "none"; // holdPlace does that, in every browser
new ResizeObserver(([bar]) => document.documentElement.style.setProperty("--bar-height", `${bar.target.offsetHeight}px`)).observe(document.querySelector(".status"));
// Back shows the list that the server sent, so the controls must be as it sent them too.
addEventListener("pageshow", (event) => {
  if (event.persisted) for (const form of document.forms) form.reset();
});
