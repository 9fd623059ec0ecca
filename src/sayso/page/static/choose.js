// Choosing a claim or a candidate highlights its places in the sources. Nothing here writes markup.
"use strict";

function marksOf(scope, place) {
  const { source, start, end } = place.dataset;
  const marks = scope.querySelectorAll(`.source[data-index="${source}"] mark`);
  return [...marks].filter((mark) => +start <= +mark.dataset.at && +mark.dataset.at < +end);
}

// Scrolls the sources' own box and not the page, so that what the person is reading stays put.
function reveal(mark) {
  const source = mark.closest("details");
  source.open = true;
  const [passage, box] = [mark.closest(".passage"), mark.closest(".sources")];
  const [inner, outer, wide] = [mark, box, passage].map((each) => each.getBoundingClientRect());
  const top = Math.max(outer.top, 0) + source.querySelector("summary").offsetHeight + 4;
  const bottom = Math.min(outer.bottom, innerHeight) - 8;
  if (inner.top < top || inner.bottom > bottom) box.scrollTop += inner.top - top - Math.max(bottom - top - inner.height, 0) / 3;
  if (inner.left < wide.left || inner.right > wide.right) {
    passage.scrollLeft += Math.min(inner.left - wide.left - 8, inner.right - wide.right + 8);
  }
}

function choose(scope, name, { scroll = true } = {}) {
  const choice = scope.querySelector(`[data-choice="${name}"]`);
  const places = (choice.querySelector(".candidate:has(:checked)") ?? choice).querySelectorAll("[data-source]");
  const marks = [...places].flatMap((place) => marksOf(scope, place));
  const controls = [...scope.querySelectorAll(`[data-choose="${name}"]`)];
  scope.querySelectorAll(".chosen, .found").forEach((each) => each.classList.remove("chosen", "found"));
  [choice, ...marks, ...controls].forEach((each) => each.classList.add("chosen"));
  // A claim that quotes nothing leaves no source open. A value that was not located has to be looked for.
  const quoted = new Set(marks.map((mark) => mark.closest("details")));
  const isOpen = (source) => quoted.has(source) || (!marks.length && !choice.matches(".claim"));
  scope.querySelectorAll(".source").forEach((source) => (source.open = isOpen(source)));
  if (scroll) {
    scope.querySelector(".inspector").scrollIntoView({ block: "nearest" });
    const texts = controls.filter((each) => each.matches(".span, .field"));
    [texts.at(-1), texts[0]].forEach((each) => each?.scrollIntoView({ block: "nearest", inline: "nearest" }));
  }
  if (marks.length) reveal(marks[0]);
}

function step(scope, by) {
  const count = scope.querySelectorAll(".claim").length;
  const number = count && ((+scope.querySelector(".claim.chosen").dataset.choice - 1 + by + count) % count) + 1;
  if (number) choose(scope, number, { scroll: by !== 0 });
}

// The key, unless it is being typed into a control or belongs to the browser.
function shortcut(event) {
  const isTyping = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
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
  } else {
    const marks = marksOf(scope, control);
    scope.querySelectorAll(".found").forEach((each) => each.classList.remove("found"));
    marks.forEach((mark) => mark.classList.add("found"));
    reveal(marks[0]);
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
