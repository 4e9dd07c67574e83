// This script lets the page change without moving what the reader is looking at, has focused or selected, or is
// pointing at.
"use strict";

// pointer is the mouse's position. It is null once the mouse has left the page, or the reader has used a key or touch.
let pointer = null;
// slidUnderPointer is a link or a button that a change of the page has moved under the resting mouse, or else null.
let slidUnderPointer = null;

function underPointer() {
  return pointer && document.elementFromPoint(pointer.x, pointer.y);
}

function isFolded(element) {
  return Boolean(element.closest("details:not([open]) > :not(summary)"));
}

function topOf(element) {
  return element.getBoundingClientRect().top;
}

// barBottom returns the position of the sticky status bar's lower edge.
function barBottom() {
  return document.querySelector(".status").getBoundingClientRect().bottom - 1;
}

// isInView reports whether an element of the main content is at least partly visible below the status bar.
function isInView(element) {
  return Boolean(element?.parentElement?.closest("main")) && !isFolded(element) &&
    element.getBoundingClientRect().bottom > barBottom() && topOf(element) < innerHeight;
}

// commonest returns the value that occurs most often, or the first such value if there is a tie.
function commonest(values) {
  const count = (value) => values.filter((each) => each === value).length;
  return values.reduce((best, value) => (count(value) > count(best) ? value : best), values[0]);
}

function withAncestors(element) {
  return element ? [element, ...withAncestors(element.parentElement)] : [];
}

// setRoom sets the blank padding "above" or "below" the main content.
function setRoom(side, pixels) {
  document.documentElement.style.setProperty(`--room-${side}`, `${pixels}px`);
}

function removeRoom() {
  setRoom("above", 0);
  setRoom("below", 0);
}

// scrollExactly scrolls by a number of pixels. If the page is too short for that, it adds blank room above or below.
function scrollExactly(pixels) {
  const goal = scrollY + pixels;
  const { height } = document.body.getBoundingClientRect();
  setRoom("above", Math.max(-goal, 0));
  setRoom("below", goal > 0 ? Math.max(goal + innerHeight - height, 0) : 0);
  scrollTo(scrollX, goal);
}

// holdPlace notes where the visible elements are, and returns a function that scrolls them back there after a change.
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
    // The scroll follows the element under the pointer, or else the focused or selected element. Failing that, it
    // follows the commonest shift of the items whose tops were visible, since a single row may have moved far. If no
    // top was visible, as inside a tall remedy, it follows the innermost item that surrounds the visible area.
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

// holdFocus returns a function that restores the focus, which a row loses when a patch moves it. If the focused element
// has gone, the focus passes to the item that followed it, so that Tab goes on from there.
function holdFocus() {
  const focused = document.activeElement;
  const heirs = successors(focused);
  return () => {
    const heir = focused.isConnected ? focused : heirs.find((each) => each.isConnected);
    if (heir && heir !== focused) heir.tabIndex = -1;
    if (heir && document.activeElement !== heir) heir.focus({ preventScroll: true });
  };
}

// holdSelection returns a function that selects the same words again, or clears the selection if the words have gone.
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

// watchPointer returns a function that sets slidUnderPointer if a change has moved another link or button under the
// pointer, as happens when a card disappears.
function watchPointer() {
  const control = () => underPointer()?.closest("a, button");
  const before = control();
  return () => {
    if (control() !== before) slidUnderPointer = control();
  };
}

// steadily calls change, and then restores the reader's focus, selection and scroll position.
function steadily(change) {
  const putBack = [holdFocus(), holdSelection(), holdPlace(), watchPointer()];
  change();
  for (const each of putBack) each();
}

// identifyLinks gives each link an id, made of its target and the item that contains it. When a list changes, a patch
// then moves each link, instead of rewriting it into the link that has taken its place.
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
// The first click on a control that has slid under the pointer is swallowed, since it was meant for the control that
// was there before.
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
// The browser's scroll anchoring is turned off, since holdPlace does that job the same way in every browser.
document.documentElement.style.overflowAnchor = "none";
new ResizeObserver(([bar]) => document.documentElement.style.setProperty("--bar-height", `${bar.target.offsetHeight}px`)).observe(document.querySelector(".status"));
