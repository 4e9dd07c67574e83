// What the hands do: / for the search box, the arrows within a chart, and the buttons that copy a remedy.
"use strict";

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    const search = document.getElementById("search");
    search.focus();
    search.select();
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
  const command = target.previousElementSibling;
  let copied = true;
  try {
    await navigator.clipboard.writeText(command.textContent);
  } catch {
    // Without HTTPS there is no navigator.clipboard. If this fails too, the command is left selected.
    getSelection().selectAllChildren(command);
    copied = document.execCommand("copy");
  }
  target.textContent = copied ? "Copied" : "Selected";
  setTimeout(() => (target.textContent = "Copy"), 2000);
});
