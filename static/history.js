// Makes Back lead to a page, and not to the browser's offer to resubmit a form. Unless the browser has kept that page
// in memory it is fetched again, so this also makes the same button there count as a duplicate, not a new action.
"use strict";

(() => {
  const duplicateMillis = 10 * 60 * 1000;
  const [navigation] = performance.getEntriesByType("navigation");
  const sentBefore = navigation?.type === "back_forward" ? history.state?.sent : undefined;

  // The response to a POST cannot be fetched again, and Back would show the browser's error page.
  // Rewriting its entry as it is left turns it into a GET. Until then a reload resubmits the form.
  const rewriteEntry = (more) => history.replaceState({ ...history.state, ...more }, "");

  document.addEventListener("click", ({ target }) => target.closest("a[href]") && rewriteEntry());

  // choicesIn describes a form in which nothing was typed. What was typed may be secret, and is not kept.
  function choicesIn(form, button) {
    const typedIn = [...form.querySelectorAll("textarea, input[type=text], input[type=password]")];
    if (typedIn.some((field) => field.value)) return null;
    const values = [...new FormData(form, button)].filter(([name]) => name !== "seal");
    return JSON.stringify([form.getAttribute("action"), button?.textContent, values]);
  }

  // After Back the page has a new form token. The same button with the same choices sends the old one instead.
  document.addEventListener("submit", ({ target: form, submitter, defaultPrevented }) => {
    if (defaultPrevented) return;
    const token = form.querySelector("[name=seal]");
    const choices = token && !submitter?.closest("header") ? choicesIn(form, submitter) : null;
    if (!choices) return rewriteEntry();
    const isDuplicate = sentBefore?.choices === choices && Date.now() - sentBefore.at < duplicateMillis;
    if (isDuplicate) token.value = sentBefore.seal;
    rewriteEntry({ sent: isDuplicate ? sentBefore : { choices, seal: token.value, at: Date.now() } });
  });
})();
