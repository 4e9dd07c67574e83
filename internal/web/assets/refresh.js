// This script keeps the page current, by fetching it again and patching everything except form values that are being
// edited. Rows, cards and links have ids, so the focus, the selection and the reader's place stay with the same items.
"use strict";

const period = 5000;
// After this many milliseconds without a response, the page warns that it may be out of date, and goes on waiting.
const slow = 7000;
// A request is aborted after this many milliseconds, which is longer than the server lets it wait for its turn.
const patience = 45000;
let etag = document.body.dataset.etag;
let running = Promise.resolve();
let waiting = null;
// unseen holds the ids of the new incidents that the reader has not yet had in view.
const unseen = new Set();

function isEdited(control) {
  if (control === document.activeElement) return true;
  if (control.matches("input")) return control.value !== control.defaultValue;
  return control.selectedIndex !== Math.max(0, [...control.options].findIndex((option) => option.defaultSelected));
}

// sayings maps each item's id to its text, without the ages and line numbers, which change even when there is no news.
function sayings() {
  return new Map([...document.querySelectorAll("[data-item]")].map((item) =>
    [item.id, item.textContent.replace(/<?\d+ ?(min|days|[dhm])\b|line \d+|\s/g, "")]));
}

// mayPatch reports whether an element may be patched. It protects a control in which the reader has typed or chosen
// something. Such a drop-down still gets its new options, once it is closed.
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

// follow replaces the address with the page's refresh URL, if it has one. That URL identifies the page's line or
// incident even after a change.
function follow(page) {
  const url = page.body.dataset.refresh;
  if (url) history.replaceState(null, "", url + location.hash);
}

// show patches a fetched page into the document in one step, so that the reader never sees a mix of two commits. If the
// index cannot answer, or the page's incident is over, it patches only the status bar and dims the old content.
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

// pointToUnseen shows a button while a new incident is above the visible area. Keeping the reader's place can push a
// new incident up there.
function pointToUnseen() {
  const isAbove = (incident) => incident && !isFolded(incident) && topOf(incident) < barBottom();
  for (const id of unseen) if (!isAbove(document.getElementById(id))) unseen.delete(id);
  const button = document.getElementById("unseen");
  button.hidden = unseen.size === 0;
  setText(button, `↑ ${unseen.size} new incident${unseen.size === 1 ? "" : "s"}`);
}

// doubt marks the page as possibly out of date, because the server is not answering.
function doubt() {
  etag = "";
  document.getElementById("offline").hidden = false;
  document.body.classList.add("stale");
  document.title = document.title.replace(/^(\(.*?\) )?/, "(?) ");
  const lag = document.getElementById("lag");
  if (lag?.matches(".active")) Object.assign(lag, { className: "badge waiting", textContent: "lag not known now" });
}

// fetchPage fetches and parses the page again, or returns null if the page has not changed. It throws if the response
// is not a dashboard page, such as a proxy's error.
async function fetchPage() {
  const unfolded = [...document.querySelectorAll(".incident[open]")].map((incident) => incident.id);
  const headers = { "Lanes-Zone": chosenZone(), "Lanes-Unfolded": unfolded.slice(-200).join(" "), ...(etag && { "If-None-Match": etag }) };
  const response = await fetch(location.href, { headers, cache: "no-store", signal: AbortSignal.timeout(patience) });
  if (response.status === 304) return null;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.getElementById("freshness")) throw new Error("a proxy answered");
  return page;
}

// refresh fetches and shows the page's next version, one request at a time. Its promise resolves once a request that
// started after the call has been handled. A background tab refreshes too, as often as the browser lets it, since the
// tab's title shows the number of incidents.
function refresh() {
  waiting ??= running.then(() => {
    waiting = null;
    return ask().catch(reportError);
  });
  return (running = waiting);
}

// ask makes one request for the page, and shows the result.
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

// unfoldTarget opens the incident that the URL's fragment names.
function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.matches(".incident")) target.open = true;
}

follow(document);
unfoldTarget();
// The server did not know the reader's time zone on the first request, so a chart drawn in another zone is fetched
// again.
if (document.querySelector(`[data-zone]:not([data-zone="${chosenZone()}"])`)) refresh();
setInterval(refresh, period);
setInterval(countAges, 15000);
addEventListener("scroll", () => unseen.size && pointToUnseen());
document.getElementById("unseen").addEventListener("click", () => [...document.querySelectorAll(".incident")].find(({ id }) => unseen.has(id))?.scrollIntoView());
addEventListener("hashchange", unfoldTarget);
document.addEventListener("toggle", ({ target }) => target.open && target.querySelector(":scope > .unloaded") && refresh(), true);
document.addEventListener("visibilitychange", refresh);
document.addEventListener("animationend", ({ target }) => target.classList.remove("changed"));
