// What the pages gain with JavaScript. Every form works without it.
"use strict";

// Copy buttons.
document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy], [data-copy-from]");
  if (!button) return;
  const text = button.dataset.copy ?? document.getElementById(button.dataset.copyFrom).textContent;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Plain http on a network has no clipboard.
    window.prompt(button.title || button.textContent.trim(), text);
    return;
  }
  button.dataset.copied = document.body.dataset.copiedText;
  setTimeout(() => delete button.dataset.copied, 1500);
});

// The type picker: a wildcard ticks all below it, and unticking one of those unticks it.
document.addEventListener("change", ({ target }) => {
  if (target.name !== "event_types") return;
  const covers = (wide, narrow) => wide.value.endsWith("*") && narrow.value.startsWith(wide.value.slice(0, -1));
  for (const box of target.form.elements.event_types) {
    if (covers(target, box)) box.checked = target.checked;
    else if (!target.checked && covers(box, target)) box.checked = false;
  }
});

// The warning about Google Apps Script appears as soon as such an address is typed.
document.addEventListener("input", ({ target }) => {
  const warning = target.name === "url" && document.getElementById("apps-script");
  if (!warning) return;
  const address = URL.parse(target.value);
  warning.hidden = !address || !new RegExp(warning.dataset.pattern).test(address.hostname + address.pathname);
});

// An action can be answered before the second click of a double click. That click would
// then land on a new form, which the server rightly takes for a new action.
document.addEventListener("click", (event) => {
  const form = event.target.closest("button")?.form;
  if (event.detail > 1 && form?.getAttribute("method") === "post") event.preventDefault();
}, true);

document.querySelector("form[data-submit-at-once]")?.submit();
