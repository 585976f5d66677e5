// Ticking rows of a list of deliveries, and counting them on the button.
"use strict";

const rowBoxes = () => [...document.querySelectorAll('input[form="selected"]')];

function countSelection() {
  const button = document.querySelector("#selected button");
  if (!button) return;
  const ticked = rowBoxes().filter((box) => box.checked).length;
  button.dataset.count = ticked;
  document.getElementById("select-all").checked = ticked > 0 && ticked === rowBoxes().length;
}

document.addEventListener("change", ({ target }) => {
  if (target.id === "select-all") rowBoxes().forEach((box) => (box.checked = target.checked));
  countSelection();
});

document.addEventListener("htmx:after:swap", (event) => {
  if (event.detail.ctx.sourceElement.id === "selected") rowBoxes().forEach((box) => (box.checked = false));
  countSelection();
});
