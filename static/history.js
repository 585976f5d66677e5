// What the Back button leads to. Unless the browser has kept a page in memory, going back asks for it again.
"use strict";

(() => {
  const repeatMillis = 10 * 60 * 1000;
  const [navigation] = performance.getEntriesByType("navigation");
  const sentBefore = navigation?.type === "back_forward" ? history.state?.sent : undefined;

  // A page that answered a form cannot be asked for again, and Back would show the browser's error page.
  // Rewriting its entry as it is left makes that a plain address. Until then a reload repeats the form.
  const rewriteEntry = (more) => history.replaceState({ ...history.state, ...more }, "");

  document.addEventListener("click", ({ target }) => target.closest("a[href]") && rewriteEntry());

  // choicesIn describes a form in which nothing was typed. What was typed may be secret, and is not kept.
  function choicesIn(form, button) {
    const typedIn = [...form.querySelectorAll("textarea, input[type=text], input[type=password]")];
    if (typedIn.some((field) => field.value)) return null;
    const values = [...new FormData(form, button)].filter(([name]) => name !== "seal");
    return JSON.stringify([form.getAttribute("action"), button?.textContent, values]);
  }

  // The page that Back brings has a new seal. The same button there, with the same choices, is a repeat all the same.
  document.addEventListener("submit", ({ target: form, submitter, defaultPrevented }) => {
    if (defaultPrevented) return;
    const seal = form.querySelector("[name=seal]");
    const choices = seal && !submitter?.closest("header") ? choicesIn(form, submitter) : null;
    if (!choices) return rewriteEntry();
    const isRepeat = sentBefore?.choices === choices && Date.now() - sentBefore.at < repeatMillis;
    if (isRepeat) seal.value = sentBefore.seal;
    rewriteEntry({ sent: isRepeat ? sentBefore : { choices, seal: seal.value, at: Date.now() } });
  });
})();
