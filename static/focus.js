// Keeps the focus where the visitor was, so that a keyboard or a screen reader need not start again from the top.
"use strict";

(() => {
  const controlsIn = (element) =>
    [...element.querySelectorAll("a[href], button, input, select, textarea, summary")]
      .filter((control) => control.checkVisibility() && !control.disabled);

  // restOn gives the focus to something that is no control, such as a heading.
  function restOn(element, options) {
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
    restOn(heading(), inView);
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

  // A form that loads a new page leaves word for that page. It never holds what was typed.
  const wordKey = "arauto-form-sent";

  document.addEventListener("submit", (event) => {
    if (event.defaultPrevented || event.target.getAttribute("method") !== "post") return;
    const language = event.submitter?.closest(".languages") ? event.submitter.value : null;
    const openPanels = [...document.querySelectorAll("details[id][open]")].map((panel) => panel.id);
    sessionStorage.setItem(wordKey, JSON.stringify({ language, openPanels, scrollY }));
  });

  function returnToLanguageSwitch({ language, openPanels, scrollY }) {
    for (const id of openPanels) document.getElementById(id)?.setAttribute("open", "");
    const button = document.querySelector(`.languages [value="${language}"]`);
    // A menu that holds the switch has closed with the new page.
    const menu = button.closest("[popover]");
    (menu ? document.querySelector(`[popovertarget="${menu.id}"]`) : button).focus({ preventScroll: true });
    scrollTo({ top: scrollY, behavior: "instant" });
  }

  // goToOutcome leads to why a form has come back, or else to the page that it has led to, with its notice.
  function goToOutcome() {
    if (document.querySelector("[autofocus]")) return;
    const refusal = document.querySelector("#out-of-date, #main form [role=alert]");
    if (refusal) return restOn(refusal);
    heading().setAttribute("aria-describedby", "notices");
    restOn(heading(), { preventScroll: true });
  }

  const word = JSON.parse(sessionStorage.getItem(wordKey));
  sessionStorage.removeItem(wordKey);
  if (word?.language) returnToLanguageSwitch(word);
  else if (word) goToOutcome();
})();
