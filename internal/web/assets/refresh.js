// Keeps the page current by patching all of it, but for the values of a form that is being edited.
// Rows, cards and links have ids, so the focus, a selection and the reader's place stay with their own items.
"use strict";

const period = 5000;
const slow = 7000; // the page then says that it may be out of date, and goes on waiting
const patience = 45000; // longer than the server lets a request wait its turn
let etag = document.body.dataset.etag;
let running = Promise.resolve();
let waiting = null;
const unseen = new Set(); // This has the ids of the new incidents that have not been in view.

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

// mayPatch leaves alone what the reader has typed or chosen. A drop-down still gets its new options, once it is closed.
function mayPatch(old, fresh) {
  if (!old.matches?.("input:not([type=hidden]), select") || !isEdited(old)) return true;
  if (old.matches("input")) return false;
  if (CSS.supports("selector(:open)") && old.matches(":open")) {
    etag = "";
  } else if (old.innerHTML !== fresh.innerHTML) {
    const chosen = old.selectedOptions[0];
    old.replaceChildren(...fresh.cloneNode(true).options);
    if (![...old.options].some((option) => option.value === chosen.value)) old.append(chosen);
    old.value = chosen.value;
  }
  return false;
}

function patch(id, page) {
  Idiomorph.morph(document.getElementById(id), page.getElementById(id), {
    restoreFocus: false,
    callbacks: {
      beforeNodeMorphed: mayPatch,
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
// While the index cannot answer, and once the page's incident is over, it keeps the rest, dimmed.
function show(page) {
  const keep = Boolean(page.querySelector("#outage, #over")) && !document.querySelector(".problem");
  const before = sayings();
  document.getElementById("offline").hidden = true;
  dress(page);
  identifyLinks(page);
  document.title = page.title;
  document.body.classList.toggle("stale", keep);
  patch("status", page);
  if (keep) return;
  follow(page);
  patch("main", page);
  for (const [id, saying] of sayings()) {
    if (before.size && before.get(id) !== saying) document.getElementById(id).classList.add("changed");
    if (!before.has(id) && document.getElementById(id).matches(".incident")) unseen.add(id);
  }
}

// pointToUnseen shows a button while a new incident lies above the view, where holding the reader's place has put it.
function pointToUnseen() {
  const isAbove = (incident) => incident && !isFolded(incident) && topOf(incident) < barBottom();
  for (const id of unseen) if (!isAbove(document.getElementById(id))) unseen.delete(id);
  const button = document.getElementById("unseen");
  button.hidden = unseen.size === 0;
  setText(button, `↑ ${unseen.size} new incident${unseen.size === 1 ? "" : "s"}`);
}

function doubt() {
  etag = "";
  document.getElementById("offline").hidden = false;
  document.body.classList.add("stale");
  document.title = document.title.replace(/^(\(.*?\) )?/, "(?) ");
  const lag = document.getElementById("lag");
  if (lag?.matches(".active")) Object.assign(lag, { className: "badge waiting", textContent: "lag not known now" });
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
// One request runs at a time. The promise is kept once a version that was asked for after the call has been shown.
function refresh() {
  waiting ??= running.then(() => {
    waiting = null;
    return ask().catch(reportError);
  });
  return (running = waiting);
}

async function ask() {
  const overdue = setTimeout(() => steadily(doubt), slow);
  const page = await fetchPage().catch(() => steadily(doubt));
  clearTimeout(overdue);
  if (page) {
    etag = page.body.dataset.etag;
    steadily(() => show(page));
    pointToUnseen();
  }
}

function countAges() {
  steadily(() => dress(document));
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
setInterval(countAges, 15000);
addEventListener("scroll", () => unseen.size && pointToUnseen());
document.getElementById("unseen").addEventListener("click", () => [...document.querySelectorAll(".incident")].find(({ id }) => unseen.has(id))?.scrollIntoView());
addEventListener("hashchange", unfoldTarget);
document.addEventListener("toggle", ({ target }) => target.open && target.querySelector(":scope > .unloaded") && refresh(), true);
document.addEventListener("visibilitychange", refresh);
document.addEventListener("animationend", ({ target }) => target.classList.remove("changed"));
