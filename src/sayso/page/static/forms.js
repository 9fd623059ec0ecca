
// The decision form's keys. A key only fills the form in: nothing is saved without Enter.
const decide = document.getElementById("decide");

function setUpDecisions() {
  const { action, value, kind, reason, by } = decide.elements;
  const candidates = [...document.querySelectorAll('input[name="candidate"][type="radio"]')];
  const save = decide.querySelector("button");
  let offered = "";

  function update() {
    reason.required = action.value === "could_not_confirm";
    value.required = action.value === "edit";
    candidates.forEach((each) => (each.required = ["accept", "edit"].includes(action.value)));
    const proposed = decide.querySelector(`template[data-candidate="${decide.elements.candidate.value}"]`);
    if (proposed && value.value === offered) {
      value.value = proposed.content.textContent;
      kind.value = proposed.dataset.kind;
      offered = value.value;
    }
  }

  function focusNext() {
    const needsCandidate = candidates[0]?.required && !decide.elements.candidate.value;
    const next = { accept: by.value ? save : by, edit: value }[action.value] ?? reason;
    (needsCandidate ? candidates[0] : next).focus();
    if (next === value && !needsCandidate) value.select();
  }

  document.addEventListener("change", (event) => event.target.type === "radio" && update());
  document.addEventListener("keydown", (event) => {
    if (event.target === value && event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      return decide.requestSubmit();
    }
    if (event.key === "Escape") return event.target.blur();
    const key = shortcut(event);
    const neighbour = document.querySelector(`.queue [rel="${{ j: "next", k: "prev" }[key]}"]`);
    const control = [...action].find((each) => each.value[0] === key) ?? candidates.find((each) => each.value === key);
    neighbour?.click();
    if (!control) return;
    event.preventDefault();
    if (control.name === "action") decide.closest("details")?.setAttribute("open", "");
    control.click();
    if (action.value) focusNext();
  });
  update();
  const firstMark = document.querySelector(".source mark");
  if (firstMark) reveal(firstMark);
}

if (decide) setUpDecisions();

// Sending a form twice would store two reports, or tell a person that they had decided first themselves.
document.addEventListener("submit", (event) => {
  const button = event.target.querySelector("button.primary");
  if (button?.hasAttribute("aria-disabled")) return event.preventDefault();
  button?.setAttribute("aria-disabled", "true");
  setTimeout(() => button?.removeAttribute("aria-disabled"), 10_000);
});
addEventListener("pageshow", () => document.querySelector("button.primary")?.removeAttribute("aria-disabled"));
