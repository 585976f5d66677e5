// The checkboxes on a list of deliveries, whose ticks survive a refresh and paging.
"use strict";

{
  const rowBoxes = () => [...document.querySelectorAll('input[form="selected"]')];
  // The address of the list's filters, without its page. Ticks belong to one such list.
  const currentList = () => document.getElementById("deliveries")?.dataset.list;
  // A box's value is "id:cycle".
  const deliveryOf = (box) => box.value.split(":")[0];

  // The values of the ticked boxes by delivery, on whichever page they are. Each tab has its own.
  let ticks = new Map();
  let tickedList;

  const save = () =>
    withStorage((storage) => storage.setItem("ticks", JSON.stringify({ list: tickedList, ticks: [...ticks] })));

  const showTicks = () => {
    if (!currentList()) return;
    if (tickedList !== currentList()) {
      tickedList = currentList();
      ticks.clear();
    }
    const boxes = rowBoxes();
    for (const box of boxes) {
      // A delivery that has been resent since it was ticked needs no other resend.
      if (ticks.get(deliveryOf(box)) !== box.value) ticks.delete(deliveryOf(box));
      box.checked = ticks.has(deliveryOf(box));
    }
    save();

    const button = document.querySelector("#selected button");
    if (!button) return;
    button.dataset.count = ticks.size;
    const tickedHere = boxes.filter((box) => box.checked).length;
    const selectAll = document.getElementById("select-all");
    selectAll.checked = tickedHere > 0 && tickedHere === boxes.length;
    selectAll.indeterminate = tickedHere > 0 && tickedHere < boxes.length;
  };

  const restoreTicks = () => {
    withStorage((storage) => {
      const saved = JSON.parse(storage.getItem("ticks"));
      tickedList = saved?.list;
      ticks = new Map(saved?.ticks);
    });
    showTicks();
  };

  const clearTicks = () => {
    ticks.clear();
    showTicks();
    // The bar has gone with the button that was pressed, so the focus needs another place.
    document.getElementById("select-all")?.focus({ preventScroll: true });
  };

  document.addEventListener("change", ({ target }) => {
    const boxes = target.id === "select-all" ? rowBoxes() : rowBoxes().filter((box) => box === target);
    if (boxes.length === 0) return;
    for (const box of boxes) {
      if (target.checked) ticks.set(deliveryOf(box), box.value);
      else ticks.delete(deliveryOf(box));
    }
    showTicks();
  });

  // The form also sends the ticks of the pages that are not shown.
  document.addEventListener("formdata", ({ target, formData }) => {
    if (target.id !== "selected") return;
    formData.delete("delivery");
    for (const value of ticks.values()) formData.append("delivery", value);
  }, true);

  document.addEventListener("reset", ({ target }) => {
    if (target.id === "selected") clearTicks();
  });

  // Resending all of the list takes the place of resending what was ticked.
  document.addEventListener("submit", ({ target }) => {
    if (target.elements.counted) withStorage((storage) => storage.removeItem("ticks"));
  });

  document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
    const wasResent = ctx.sourceElement.id === "selected" && !document.querySelector("#notices .bad");
    if (wasResent) clearTicks();
    else showTicks();
  });

  // The back button can bring a page out of the browser's cache, with the ticks that it had back then.
  window.addEventListener("pageshow", restoreTicks);
  restoreTicks();
}
