// Changes the page without moving what the reader has in view, in hand or under the pointer.
"use strict";

let pointer = null; // This is where the mouse rests. It is null once the mouse has left, or the keyboard has taken over.
let slidUnderPointer = null; // This is a link or a button that a change has put where another was.

function underPointer() {
  return pointer && document.elementFromPoint(pointer.x, pointer.y);
}

function isFolded(element) {
  return Boolean(element.closest("details:not([open]) > :not(summary)"));
}

function topOf(element) {
  return element.getBoundingClientRect().top;
}

function barBottom() {
  return document.querySelector(".status").getBoundingClientRect().bottom - 1;
}

// isInView reports whether some of an element of the page's content shows below the bar.
function isInView(element) {
  return Boolean(element?.parentElement?.closest("main")) && !isFolded(element) &&
    element.getBoundingClientRect().bottom > barBottom() && topOf(element) < innerHeight;
}

// commonest returns the first of the values that occur most often.
function commonest(values) {
  const count = (value) => values.filter((each) => each === value).length;
  return values.reduce((best, value) => (count(value) > count(best) ? value : best), values[0]);
}

function withAncestors(element) {
  return element ? [element, ...withAncestors(element.parentElement)] : [];
}

function setRoom(side, pixels) {
  document.documentElement.style.setProperty(`--room-${side}`, `${pixels}px`);
}

function removeRoom() {
  setRoom("above", 0);
  setRoom("below", 0);
}

// scrollExactly scrolls by some pixels. Where the page ends too soon for that, it adds room.
function scrollExactly(pixels) {
  const goal = scrollY + pixels;
  const { height } = document.body.getBoundingClientRect();
  setRoom("above", Math.max(-goal, 0));
  setRoom("below", goal > 0 ? Math.max(goal + innerHeight - height, 0) : 0);
  scrollTo(scrollX, goal);
}

// holdPlace returns a function that scrolls back to what the reader was looking at.
function holdPlace() {
  const underBar = barBottom();
  const pointed = withAncestors(underPointer()).filter(isInView);
  const selected = getSelection().isCollapsed ? null : getSelection().anchorNode.parentElement;
  const inHand = [document.activeElement, selected].filter((element) => isInView(element) && topOf(element) >= 0);
  const seen = scrollY > 0 ? [...document.querySelectorAll("main :is([data-item], .head, .incident > *)")].filter(isInView) : [];
  const before = new Map([...pointed, ...inHand, ...seen].map((element) => [element, topOf(element)]));
  return () => {
    const roomWasInUse = scrollY > 0 && parseFloat(document.documentElement.style.getPropertyValue("--room-below")) > 0;
    removeRoom();
    const shifts = (elements) => elements.filter((each) => each.isConnected).map((each) => topOf(each) - before.get(each));
    const scroll = shifts(pointed).length || roomWasInUse ? scrollExactly : (pixels) => scrollBy(0, pixels);
    // What is under the pointer decides, and else what is in hand. Otherwise most of what began in view does, since one row may have moved far.
    // Where nothing began in view, as inside a tall remedy, the innermost thing around the view does.
    scroll(shifts(pointed)[0] ?? shifts(inHand)[0] ?? commonest(shifts(seen.filter((each) => before.get(each) >= underBar))) ?? shifts(seen).at(-1) ?? 0);
  };
}

// successors returns the items that follow an element in each list that it is in, nearest first.
// Links and buttons are left out, so that Enter never acts on something that the reader did not choose.
function successors(element) {
  const found = [];
  for (let outer = element; outer?.parentElement?.closest("main"); outer = outer.parentElement) {
    for (let next = outer.nextElementSibling; next; next = next.nextElementSibling) if (next.id && !next.matches("a, button")) found.push(next);
  }
  return found;
}

// holdFocus returns a function that gives back the focus, which a row loses when it is moved.
// If the focused element has gone, the next Tab goes into what followed it.
function holdFocus() {
  const focused = document.activeElement;
  const heirs = successors(focused);
  return () => {
    const heir = focused.isConnected ? focused : heirs.find((each) => each.isConnected);
    if (heir && heir !== focused) heir.tabIndex = -1;
    if (heir && document.activeElement !== heir) heir.focus({ preventScroll: true });
  };
}

// holdSelection returns a function that selects the same words again, or selects nothing if they have gone.
function holdSelection() {
  const selection = getSelection();
  if (selection.isCollapsed) return () => {};
  const { startContainer: start, startOffset, endContainer: end, endOffset } = selection.getRangeAt(0);
  const [text, startText, endText] = [String(selection), start.data, end.data];
  return () => {
    if (String(selection) === text) return;
    selection.removeAllRanges();
    if (!start.isConnected || !end.isConnected) return;
    if (start.data === startText && end.data === endText) {
      const within = (node, offset) => Math.min(offset, node.length ?? node.childNodes.length);
      selection.setBaseAndExtent(start, within(start, startOffset), end, within(end, endOffset));
    } else if (start === end) {
      // The words may have moved within their sentence, so they are looked for with the characters on either side.
      const from = Math.max(startOffset - 1, 0);
      const at = start.data.indexOf(startText.slice(from, endOffset + 1));
      if (at >= 0) selection.setBaseAndExtent(start, at + startOffset - from, start, at + endOffset - from);
    }
  };
}

// watchPointer returns a function that notes a link or a button which has come under the pointer, as when a card has gone.
function watchPointer() {
  const control = () => underPointer()?.closest("a, button");
  const before = control();
  return () => {
    if (control() !== before) slidUnderPointer = control();
  };
}

// steadily makes a change to the page.
function steadily(change) {
  const putBack = [holdFocus(), holdSelection(), holdPlace(), watchPointer()];
  change();
  for (const each of putBack) each();
}

// identifyLinks gives each link an id, made of its target and the item that it is in. A patch then moves the link, and does not
// turn it into the one that has taken its place in a list.
function identifyLinks(page) {
  const counts = new Map();
  for (const link of page.querySelectorAll("[data-live] a[href]:not([id])")) {
    const name = `${link.closest("[id]").id}-${encodeURIComponent(link.getAttribute("href"))}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    link.id = `${name}-${counts.get(name)}`;
  }
}

document.addEventListener("pointermove", ({ pointerType, clientX: x, clientY: y }) => {
  pointer = pointerType === "touch" ? null : { x, y };
  if (!slidUnderPointer?.contains(underPointer())) slidUnderPointer = null;
});
document.documentElement.addEventListener("pointerleave", () => (pointer = null));
document.addEventListener("keydown", () => (pointer = slidUnderPointer = null));
// The first click on something that has slid under the pointer was meant for what was there before.
document.addEventListener("click", (event) => {
  if (slidUnderPointer?.contains(event.target)) {
    event.preventDefault();
    event.stopPropagation();
    (slidUnderPointer.closest("[data-item]") ?? slidUnderPointer).classList.add("changed");
    if (slidUnderPointer.matches(".remedy button")) slidUnderPointer.textContent = "Moved";
  }
  slidUnderPointer = null;
}, true);

identifyLinks(document);
document.documentElement.style.overflowAnchor = "none"; // holdPlace does the browser's anchoring, alike in every browser.
new ResizeObserver(([bar]) => document.documentElement.style.setProperty("--bar-height", `${bar.target.offsetHeight}px`)).observe(document.querySelector(".status"));
