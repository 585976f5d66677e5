// Keeps the focus where the visitor was, so that a keyboard or a screen reader need not start again from the top.
// It goes back to the same control, to the one that took its place, or to the reason why a form came back.
"use strict";

(() => {
  const controlsIn = (element) =>
    [...element.querySelectorAll("a[href], button, input, select, textarea, summary")]
      .filter((control) => control.checkVisibility() && !control.disabled);

  // focusStatic focuses something that is not a control, such as a heading.
  function focusStatic(element, options) {
    element.tabIndex = -1;
    element.dataset.focusRest = "";
    element.focus(options);
  }

  const heading = () => document.querySelector("#main h1") ?? document.getElementById("main");

  // A place is the focused element, and its position among the controls of each element around it.
  function placeOf(focused) {
    const around = [];
    for (let parent = focused.parentElement; parent?.closest("#main"); parent = parent.parentElement) {
      around.push({ parent, position: controlsIn(parent).indexOf(focused) });
    }
    return { focused, around };
  }

  // returnTo focuses the same control or, if that is gone, the nearest that has taken its position.
  function returnTo({ focused, around }) {
    const inView = { preventScroll: true };
    const same = focused.isConnected ? focused : document.getElementById(focused.id);
    same?.focus(inView);
    if (document.activeElement === same) return;
    for (const { parent, position } of around) {
      const controls = parent.isConnected && position >= 0 ? controlsIn(parent) : [];
      if (controls.length > 0) return controls[Math.min(position, controls.length - 1)].focus(inView);
    }
    focusStatic(heading(), inView);
  }

  document.addEventListener("htmx:before:swap", ({ detail: { ctx, tasks } }) => {
    if (document.activeElement.closest("#main")) ctx.place = placeOf(document.activeElement);
    // htmx would send the focus to a field with a problem, even from the middle of typing in another.
    if (ctx.request.method === "GET") {
      for (const { fragment } of tasks) {
        fragment.querySelectorAll("[autofocus]").forEach((field) => field.removeAttribute("autofocus"));
      }
    }
  });

  document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
    if (ctx.place && document.activeElement === document.body) returnTo(ctx.place);
  });

  // A form that loads a new page leaves a note in sessionStorage for that page. The note never holds what was typed.
  const noteKey = "arauto-form-sent";

  document.addEventListener("submit", (event) => {
    if (event.defaultPrevented || event.target.getAttribute("method") !== "post") return;
    const language = event.submitter?.closest(".languages") ? event.submitter.value : null;
    const openPanels = [...document.querySelectorAll("details[id][open]")].map((panel) => panel.id);
    withStorage((storage) => storage.setItem(noteKey, JSON.stringify({ language, openPanels, scrollY })));
  });

  function returnToLanguageSwitch({ language, openPanels, scrollY }) {
    for (const id of openPanels) document.getElementById(id)?.setAttribute("open", "");
    const button = document.querySelector(`.languages [value="${language}"]`);
    // A menu that holds the switch has closed with the new page.
    const menu = button.closest("[popover]");
    (menu ? document.querySelector(`[popovertarget="${menu.id}"]`) : button).focus({ preventScroll: true });
    scrollTo({ top: scrollY, behavior: "instant" });
  }

  // focusOutcome focuses the reason why a form came back, or else the new page's heading, with its notice.
  function focusOutcome() {
    if (document.querySelector("[autofocus]")) return;
    const refusal = document.querySelector("#out-of-date, #main form [role=alert]");
    if (refusal) return focusStatic(refusal);
    heading().setAttribute("aria-describedby", "notices");
    focusStatic(heading(), { preventScroll: true });
  }

  const note = withStorage((storage) => JSON.parse(storage.getItem(noteKey)));
  withStorage((storage) => storage.removeItem(noteKey));
  if (note?.language) returnToLanguageSwitch(note);
  else if (note) focusOutcome();
})();
