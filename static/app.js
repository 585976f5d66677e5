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
  const covers = (wide, narrow) =>
    wide.value.endsWith("*") && !("optIn" in narrow.dataset) && narrow.value.startsWith(wide.value.slice(0, -1));
  for (const box of target.form.elements.event_types) {
    if (covers(target, box)) box.checked = target.checked;
    else if (!target.checked && covers(box, target)) box.checked = false;
  }
});

// A destination has one trigger for each kind, so the further ones leave out the kinds that have theirs.
function offerFurtherTriggers() {
  const kindOf = (input) => input?.closest("[data-about]").dataset.about;
  const taken = new Map([[kindOf(document.querySelector('.trigger [name="when"]:checked')), null]]);
  const boxes = [...document.querySelectorAll('[name="when.also"]')];
  for (const box of boxes) if (box.checked && !taken.has(kindOf(box))) taken.set(kindOf(box), box);
  for (const box of boxes) {
    box.disabled = taken.has(kindOf(box)) && taken.get(kindOf(box)) !== box;
    box.closest("[data-about]").hidden = box.disabled;
  }
}
document.addEventListener("change", offerFurtherTriggers);
offerFurtherTriggers();

// Hints about a URL of Google Apps Script or of a chat appear as soon as one is typed.
document.addEventListener("input", ({ target }) => {
  const suggestion = target.name === "url" && document.getElementById("chat-suggestion");
  if (!suggestion) return;
  const address = URL.parse(target.value.trim());
  for (const note of target.form.querySelectorAll("[data-pattern]")) {
    note.hidden = !address || !new RegExp(note.dataset.pattern).test(address.hostname + address.pathname);
  }
  suggestion.hidden = target.value.includes("**") || !suggestion.querySelector("[data-pattern]:not([hidden])");
});

// The test form shows only the fields of the chosen type's kind.
function showValuesOfChosenKind() {
  for (const values of document.querySelectorAll("[data-kind]")) {
    values.hidden = !values.closest("form").elements.type.value.startsWith(values.dataset.kind + ".");
  }
}
document.addEventListener("change", showValuesOfChosenKind);
showValuesOfChosenKind();

// An action's response can arrive before the second click of a double click. That click would
// then land on a new form, which the server rightly takes for a new action.
document.addEventListener("click", (event) => {
  const form = event.target.closest("button")?.form;
  if (event.detail > 1 && form?.getAttribute("method") === "post") event.preventDefault();
}, true);

document.querySelector("form[data-submit-at-once]")?.submit();
