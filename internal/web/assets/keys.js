// The keys: / for the search box, and the arrows within a chart.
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
