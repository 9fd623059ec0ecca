
// Sending a form twice would store two reports, or tell a person that they had decided first themselves.
document.addEventListener("submit", (event) => {
  const button = event.target.querySelector("button.primary");
  if (button?.hasAttribute("aria-disabled")) return event.preventDefault();
  button?.setAttribute("aria-disabled", "true");
  setTimeout(() => button?.removeAttribute("aria-disabled"), 10_000);
});

// After Back, a form shows what the store holds and the address says, and nothing that was typed before.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// A chosen file goes into its box as text, so that the person sees what will be checked.
document.addEventListener("change", async ({ target }) => {
  if (!target.dataset.fills || !target.files.length) return;
  const box = document.getElementById(target.dataset.fills);
  const problem = document.getElementById("file-problem");
  const headers = { "X-CSRF-Token": target.form.elements.csrf.value, "Content-Type": "application/octet-stream" };
  const texts = target.multiple && box.value.trim() ? [box.value] : [];
  try {
    for (const file of target.files) {
      const reply = await fetch(`/try/text?name=${encodeURIComponent(file.name)}`, { method: "POST", headers, body: file });
      const read = await reply.json();
      if (!reply.ok) throw new Error(read.error);
      texts.push(read.text);
    }
    box.value = texts.join("\n\n");
    problem.hidden = true;
  } catch (error) {
    problem.textContent = `The file was not opened. ${error.message}`;
    problem.hidden = false;
  }
  target.value = "";
});
