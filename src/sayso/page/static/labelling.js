
// S, U and N label the chosen claim, and with Shift the whole answer. X skips to the next in a queue.
function setUpLabels(form) {
  let isSent = false;
  form.addEventListener("submit", (event) => (isSent ? event.preventDefault() : (isSent = true)));
  addEventListener("pageshow", () => (isSent = false));
  document.addEventListener("keydown", (event) => {
    if (form.contains(event.target) && event.target.matches("input")) {
      if (["Enter", "Escape"].includes(event.key) && !event.isComposing) event.target.blur();
      return;
    }
    const key = shortcut(event)?.toUpperCase();
    // A key that is held down would go on to label answers that nobody has read.
    if (event.repeat || !/^[SUNX]$/.test(key)) return;
    const scope = event.shiftKey || key === "X" ? form : document.querySelector(".claim.chosen");
    const control = scope?.querySelector(`[aria-keyshortcuts="${event.shiftKey ? "Shift+" : ""}${key}"]`);
    if (!control) return;
    event.preventDefault();
    control.click();
  });
}

document.querySelectorAll("form#label").forEach(setUpLabels);
