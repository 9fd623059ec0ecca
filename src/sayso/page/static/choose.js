// Choosing a claim or a candidate highlights its places in the sources. Nothing here writes markup.
"use strict";

function marksOf(scope, place) {
  const { source, start, end } = place.dataset;
  const marks = scope.querySelectorAll(`.source[data-index="${source}"] mark`);
  return [...marks].filter((mark) => +start <= +mark.dataset.at && +mark.dataset.at < +end);
}

// Scrolls the source's own box and not the page, so that what the person is reading stays put.
function reveal(mark) {
  mark.closest("details").open = true;
  for (const box of [mark.closest(".passage"), mark.closest(".sources")]) {
    const outer = box.getBoundingClientRect();
    const inner = mark.getBoundingClientRect();
    const bottom = outer.top < innerHeight - 150 ? Math.min(outer.bottom, innerHeight) : outer.bottom;
    if (inner.top < outer.top || inner.bottom > bottom) box.scrollTop += inner.top - (2 * outer.top + bottom) / 3;
    if (inner.left < outer.left || inner.right > outer.right) box.scrollLeft += inner.right - outer.right + 8;
  }
}

function choose(scope, number) {
  const choice = scope.querySelector(`[data-choice="${number}"]`);
  const marks = [...choice.querySelectorAll("[data-source]")].flatMap((place) => marksOf(scope, place));
  scope.querySelectorAll(".chosen, .found").forEach((each) => each.classList.remove("chosen", "found"));
  for (const each of [choice, ...marks, ...scope.querySelectorAll(`[data-choose="${number}"]`)]) {
    each.classList.add("chosen");
  }
  if (!marks.length) return;
  const quoted = new Set(marks.map((mark) => mark.closest("details")));
  scope.querySelectorAll(".source").forEach((source) => (source.open = quoted.has(source)));
  reveal(marks[0]);
}

function step(scope, by) {
  const count = scope.querySelectorAll(".claim").length;
  if (count) choose(scope, ((+scope.querySelector(".claim.chosen").dataset.choice - 1 + by + count) % count) + 1);
}

// The key, unless it is being typed into a control or belongs to the browser.
function shortcut(event) {
  const isTyping = event.target.matches("textarea, select, input:not([type=radio])");
  return isTyping || event.ctrlKey || event.metaKey || event.altKey ? null : event.key.toLowerCase();
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-choose], [data-source], [data-step]");
  if (!control) return;
  const scope = control.closest("[data-scope]");
  if (control.matches("a")) event.preventDefault();
  if (control.dataset.step) {
    step(scope, +control.dataset.step);
  } else if (control.dataset.choose) {
    choose(scope, control.dataset.choose);
    scope.querySelector(".claim.chosen")?.scrollIntoView({ block: "nearest" });
  } else {
    const marks = marksOf(scope, control);
    scope.querySelectorAll(".found").forEach((each) => each.classList.remove("found"));
    marks.forEach((mark) => mark.classList.add("found"));
    reveal(marks[0]);
    marks[0].scrollIntoView({ block: "nearest" });
  }
});

document.addEventListener("keydown", (event) => {
  const by = { j: 1, k: -1 }[shortcut(event)];
  if (!by) return;
  const reports = [...document.querySelectorAll(".report")];
  const inView = reports.find((each) => each.getBoundingClientRect().bottom > innerHeight / 3) ?? reports.at(-1);
  if (inView) step(inView, by);
});

document.addEventListener("DOMContentLoaded", () => {
  // A file may hold thousands of reports, so each is set up when it comes near.
  const watcher = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      watcher.unobserve(target);
      step(target, 0);
    }
  });
  document.querySelectorAll(".report").forEach((report) => watcher.observe(report));
  const contents = document.querySelector(".contents");
  contents?.parentNode.prepend(contents);
});
