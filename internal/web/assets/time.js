// This script shows each stamp in the reader's time zone, or in UTC on request, and keeps each age up to date. If the
// URL's filters were read in a particular zone, the page uses that zone instead.
"use strict";

const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

// linkedZone returns the time zone in which the URL's filters were read, or "" if the URL implies no zone.
function linkedZone() {
  const timeZone = new URLSearchParams(location.search).get("tz");
  try {
    if (timeZone && new Intl.DateTimeFormat("en", { timeZone })) return timeZone;
  } catch {
    // An unknown zone is ignored, as it is on the server.
  }
  return document.querySelector("[data-zoned]") ? "UTC" : "";
}

function chosenZone() {
  return linkedZone() || preferredZone();
}

function otherZone() {
  return chosenZone() === ownZone ? "UTC" : ownZone;
}

function preferredZone() {
  try {
    return localStorage.getItem("utc") ? "UTC" : ownZone;
  } catch {
    return ownZone; // The browser may forbid access to storage.
  }
}

// age formats a duration in its two largest units, such as "3h 5m ago", as the command line does.
function age(milliseconds) {
  const minutes = Math.floor(Math.abs(milliseconds) / 60000);
  const hours = Math.floor(minutes / 60);
  let text = `${Math.floor(hours / 24)}d ${hours % 24}h`;
  if (hours < 24) text = hours ? `${hours}h ${minutes % 60}m` : `${minutes || "<1"}m`;
  return milliseconds < -60000 ? `in ${text}` : `${text} ago`;
}

// setText sets an element's text only if the text differs, since writing it again would drop a selection.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// dress adapts a page from the server to this reader. It puts times in the chosen zone, updates their ages, adds the
// timeline's day headings, and shows the buttons that need JavaScript.
function dress(page) {
  const timeZone = chosenZone();
  // Dates are always in US English, so that the filters can parse a date that is copied from the page.
  const format = (options) => new Intl.DateTimeFormat("en-US", { timeZone, hourCycle: "h23", ...options }).format;
  const clock = { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" };
  const [thisYear, anyYear, year] = [format(clock), format({ ...clock, year: "numeric" }), format({ year: "numeric" })];
  const now = new Date();
  for (const time of page.querySelectorAll("time")) {
    const date = new Date(time.dateTime);
    setText(time.firstElementChild, (year(date) === year(now) ? thisYear : anyYear)(date));
    setText(time.lastElementChild, age(now - date));
  }
  const dayOf = format({ dateStyle: "full" });
  for (const list of page.querySelectorAll("#list .timeline")) {
    let last;
    for (const row of list.children) {
      const time = row.querySelector("time");
      const day = time ? `${dayOf(new Date(time.dateTime))} (${timeZone})` : last;
      if (day === last) delete row.dataset.day;
      else row.dataset.day = last = day;
    }
  }
  for (const input of page.querySelectorAll("[name=tz]")) input.value = timeZone;
  for (const button of page.querySelectorAll(".remedy button, #zone")) button.hidden = false;
  const other = otherZone();
  setText(page.getElementById("zone"), other === timeZone ? "Times are UTC" : `Times are ${timeZone}; use ${other}`);
}

// turnTo switches the page to another time zone. It replaces times that were typed in the old zone with absolute
// stamps, so that the filters still cover the same period.
function turnTo(zone) {
  const url = new URL(location);
  if (linkedZone()) {
    url.searchParams.set("tz", zone);
    for (const read of document.querySelectorAll("[data-zoned]")) url.searchParams.set(read.dataset.zoned, read.querySelector("time").dateTime);
    history.replaceState(null, "", url);
  }
  try {
    localStorage.setItem("utc", zone === ownZone ? "" : "yes");
  } catch {
    // Without storage, the choice lasts only as long as the URL names the zone.
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.id !== "zone") return;
  turnTo(otherZone());
  countAges();
  refresh();
});

dress(document);
