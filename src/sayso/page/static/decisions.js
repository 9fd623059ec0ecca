
// Deciding one field, or those of a document. A key only fills the form in: nothing is saved without Enter.
const decide = document.getElementById("decide");

// One field's controls. Their names start with its prefix, which is empty on the page of a single field.
class FieldForm {
  constructor(prefix) {
    this.prefix = prefix;
    this.panel = decide.querySelector(`[data-choice="${prefix}"]`);
    this.cell = decide.querySelector(`[data-choose="${prefix}"]`);
    this.tick = this.cell?.querySelector("[type=checkbox]");
    const named = (name) => [...this.panel.querySelectorAll(`[name="${prefix}${name}"]`)];
    this.actions = named("action");
    this.candidates = named("candidate");
    [this.value, this.kind, this.reason] = ["value", "kind", "reason"].map((name) => named(name)[0]);
    // A form that came back unsaved holds what the person typed.
    this.isTyped = this.action === "edit" && (this.value.value !== "" || this.kind.value === "null");
    this.value.addEventListener("input", () => (this.isTyped = true));
    this.offered = this.candidate;
    this.update();
  }

  get action() {
    return this.tick?.checked ? "accept" : (this.actions.find((each) => each.checked)?.value ?? "");
  }

  get candidate() {
    return this.candidates.findIndex((each) => each.checked || each.type === "hidden");
  }

  update() {
    const proposed = this.panel.querySelectorAll(".candidate template")[this.candidate];
    if (proposed && !this.isTyped) this.value.value = proposed.content.textContent;
    if (proposed && !this.isTyped && this.offered !== this.candidate) this.kind.value = proposed.dataset.kind;
    this.offered = this.candidate;
    this.reason.required = this.action === "could_not_confirm";
    this.kind.required = this.action === "edit";
    this.value.required = this.action === "edit" && this.kind.value !== "null";
    this.value.hidden = this.kind.value === "null";
    this.candidates.forEach((each) => (each.required = ["accept", "edit"].includes(this.action)));
    if (this.cell) this.cell.querySelector("output").textContent = this.plan;
  }

  get plan() {
    const edited = this.kind.value === "null" ? "no value" : this.value.value.slice(0, 80);
    const which = this.candidate < 0 ? "Choose a candidate" : `To accept candidate ${this.candidate + 1}`;
    return {
      accept: this.candidates.length > 1 ? which : "",
      edit: `To change to ${edited}`,
      reject: "To reject",
      could_not_confirm: "To leave unconfirmed",
    }[this.action];
  }

  // So that the next letters are text, and never shortcuts.
  focusBox() {
    if (this.action === "edit") {
      this.value.focus();
      if (!this.isTyped) this.value.select();
    } else if (["reject", "could_not_confirm"].includes(this.action)) {
      this.reason.focus();
    }
  }
}

function setUpDecisions() {
  const cells = [...decide.querySelectorAll("[data-choose]")];
  const isDocument = cells.length > 0;
  const fields = (isDocument ? cells.map((cell) => cell.dataset.choose) : [""]).map((each) => new FieldForm(each));
  const fieldOf = (node) => fields.find((each) => each.panel.contains(node) || each.cell?.contains(node));
  const isPending = (field) => field.cell?.hasAttribute("data-pending");
  let current;

  function show(field, { focus = false, scroll = true } = {}) {
    current = field;
    choose(decide, field.prefix, { scroll });
    if (focus) field.tick?.focus({ preventScroll: true });
  }

  function goOn() {
    const later = fields.slice(fields.indexOf(current) + 1);
    show(later.find(isPending) ?? current, { focus: true });
  }

  function update(field) {
    field.update();
    if (!isDocument) return;
    const ticked = fields.filter((each) => each.action === "accept").length;
    const others = fields.filter((each) => each.action).length - ticked;
    const more = others ? ` and save ${others} other decision${others > 1 ? "s" : ""}` : "";
    decide.querySelector("button.primary span").textContent = `Accept ${ticked} ticked${more}`;
  }

  function onKey(event, key) {
    const action = current.actions.find((each) => each.ariaKeyShortcuts === key);
    const candidate = current.candidates.find((each) => each.type === "radio" && each.value === key);
    const by = { j: 1, k: -1, ...(isDocument && !event.target.matches("[type=radio]") && { arrowdown: 1, arrowup: -1 }) }[key];
    if (action || candidate) {
      (action ?? candidate).click();
      if (candidate && isDocument) current.tick.focus({ preventScroll: true });
      current.focusBox();
    } else if (isDocument && (key === "a" || (key === " " && !event.target.matches("a, button, summary, [type=radio]:not(:checked)")))) {
      if (event.repeat) return true;
      current.tick.click();
      if (current.tick.checked && current.candidate >= 0) goOn();
    } else if (isDocument && by) {
      show(fields[fields.indexOf(current) + by] ?? current, { focus: true });
    } else if (by || (isDocument && key === "n")) {
      if (isDocument && fields.some((each) => each.action)) return false;
      decide.querySelector(isDocument ? ".onward" : `.queue [rel="${by < 0 ? "prev" : "next"}"]`)?.click();
    } else {
      return false;
    }
    return true;
  }

  function onEnter(event) {
    if (event.shiftKey || event.isComposing || event.target.matches("a, button, summary")) return;
    event.preventDefault();
    if (event.repeat) return;
    const isInBox = [current.value, current.kind, current.reason].includes(event.target);
    if (isDocument && isInBox) {
      if ([...current.panel.querySelectorAll("input, select, textarea")].every((each) => each.reportValidity())) goOn();
    } else if (fields.some((each) => each.action)) {
      decide.requestSubmit();
    }
  }

  decide.addEventListener("input", ({ target }) => {
    const field = fieldOf(target);
    if (!field) return;
    if (target === field.tick) field.actions.forEach((each) => (each.checked = false));
    if (field.actions.includes(target) && field.tick) field.tick.checked = false;
    // The panel may have grown, and pushed the highlight out of view.
    if (target.type === "radio") show(field, { scroll: false });
    update(field);
  });
  decide.addEventListener("click", ({ target, detail }) => {
    const field = fieldOf(target);
    if (field?.cell?.contains(target)) show(field, { focus: true });
    // After the browser has checked the button and focused it. A click with no `detail` is an arrow key's.
    if (detail && target.closest("label")?.querySelector("[type=radio]")) setTimeout(() => field.focusBox());
  });
  decide.addEventListener("focusin", ({ target }) => {
    if (target.matches("[type=checkbox]:focus-visible") && fieldOf(target) !== current) show(fieldOf(target));
  });
  // The browser can point only at a control that is on show.
  decide.addEventListener("invalid", (event) => {
    const first = decide.querySelector(":is(input, select, textarea):invalid:not([name=by])") ?? decide.elements.by;
    const field = fieldOf(event.target);
    if (field === current) return;
    if (event.target !== first) return event.preventDefault();
    if (field) show(field);
  }, true);
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") return event.target.blur();
    if (event.key === "Enter") return onEnter(event);
    const key = shortcut(event);
    const isOnItsButton = current.actions.includes(event.target) && /^\S$/.test(key ?? "");
    if (isOnItsButton && ["edit", "could_not_confirm"].includes(current.action)) return current.focusBox();
    if (key && onKey(event, key)) event.preventDefault();
  });

  // A document's many ticks are in this form alone until they are saved.
  let isSaving = false;
  decide.addEventListener("submit", () => (isSaving = true));
  addEventListener("beforeunload", (event) => {
    if (isDocument && !isSaving && fields.some((each) => each.action)) event.preventDefault();
  });

  const atFault = fields.find((each) => each.cell?.matches(".at-fault"));
  show(atFault ?? fields.find(isPending) ?? fields[0], { scroll: false });
  update(current);
}

if (decide) setUpDecisions();
