// This script handles keys and clicks: / for the search box, the arrow keys within a chart, closing the menu, and the
// buttons that copy a remedy.
"use strict";

function closeMenuUnlessAround(element) {
  const menu = document.querySelector(".menu[open]");
  if (menu && !menu.contains(element)) menu.open = false;
}

for (const type of ["pointerdown", "focusin"]) document.addEventListener(type, ({ target }) => closeMenuUnlessAround(target));

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    const search = document.getElementById("search");
    search.focus();
    search.select();
  } else if (event.key === "Escape") {
    const menu = document.querySelector(".menu[open]");
    if (menu?.contains(document.activeElement)) menu.firstElementChild.focus();
    closeMenuUnlessAround(null);
  } else if (event.target.matches(".chart li")) {
    const day = event.target;
    const days = day.parentElement;
    const next = {
      ArrowLeft: day.previousElementSibling, ArrowRight: day.nextElementSibling, Home: days.firstElementChild, End: days.lastElementChild,
    }[event.key];
    if (next) {
      event.preventDefault();
      next.focus();
    }
  }
});

document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".remedy button")) return;
  // A remedy's command has two parts: a check, which may be folded away or absent, and then the action.
  const parts = [...target.previousElementSibling.querySelectorAll("code")];
  const command = parts.map((part) => part.textContent).join("");
  let copied = true;
  try {
    await navigator.clipboard.writeText(command);
  } catch {
    // Without HTTPS there is no navigator.clipboard, so execCommand is tried. If that fails too, the command is left
    // unfolded and selected for the reader to copy.
    const write = (event) => {
      event.clipboardData.setData("text/plain", command);
      event.preventDefault();
    };
    getSelection().setBaseAndExtent(parts[0], 0, parts.at(-1), parts.at(-1).childNodes.length);
    document.addEventListener("copy", write);
    copied = document.execCommand("copy");
    document.removeEventListener("copy", write);
    if (!copied) parts[0].closest(".check")?.setAttribute("open", "");
  }
  target.textContent = copied ? "Copied" : "Selected";
  setTimeout(() => (target.textContent = "Copy"), 2000);
});
