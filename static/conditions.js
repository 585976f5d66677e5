// The rows of a destination's filters: adding and removing one, suggesting its values, and asking for the preview.
"use strict";

(() => {
  const rows = document.getElementById("conditions");
  if (!rows) return;
  const previewDelayMillis = 400;
  let previewTimer;

  const part = (row, name) => row.querySelector(`[name="filters.${name}"]`);

  function fit(row) {
    const field = part(row, "field").value.trim();
    const known = [...document.getElementById("known-fields").options].find((option) => option.value === field);
    part(row, "value").setAttribute("list", known?.dataset.values ?? "");
    row.querySelector(".condition-value").hidden = ["exists", "changed"].includes(part(row, "op").value);
  }

  function clear(row) {
    part(row, "field").value = "";
    part(row, "op").selectedIndex = 0;
    part(row, "value").value = "";
    row.querySelector(".error")?.remove();
    fit(row);
  }

  function askForPreview() {
    clearTimeout(previewTimer);
    const ask = () => document.getElementById("filter-preview").dispatchEvent(new Event("conditions-changed"));
    previewTimer = setTimeout(ask, previewDelayMillis);
  }

  rows.closest("form").addEventListener("input", ({ target }) => {
    const row = target.closest(".condition");
    if (row) {
      row.querySelector(".error")?.remove();
      fit(row);
    }
    if (row || (target.name === "event_types" && part(rows, "field").value)) askForPreview();
  });

  document.getElementById("add-condition").addEventListener("click", () => {
    let row = rows.lastElementChild;
    if (part(row, "field").value || part(row, "value").value) {
      row = rows.appendChild(row.cloneNode(true));
      clear(row);
    }
    part(row, "field").focus();
  });

  rows.addEventListener("click", ({ target }) => {
    const row = target.closest("[data-remove-condition]")?.closest(".condition");
    if (!row) return;
    if (rows.children.length > 1) row.remove();
    else clear(row);
    document.getElementById("add-condition").focus();
    askForPreview();
  });

  // The blank row after the filled ones is there for a browser without this script.
  if (rows.children.length > 1) rows.lastElementChild.remove();
  for (const row of rows.children) fit(row);
})();
