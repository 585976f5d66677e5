// Makes Back lead to a page on which a click acts anew, and not to the browser's offer to resubmit a form.
"use strict";

(() => {
  // The response to a POST cannot be fetched again, and Back would show the browser's error page.
  // Rewriting its entry as it is left turns it into a GET. Until then a reload resubmits the form.
  const rewriteEntry = () => history.replaceState(history.state, "");

  document.addEventListener("click", ({ target }) => target.closest("a[href]") && rewriteEntry());

  let wasSubmitted = false;

  document.addEventListener("submit", ({ target: form, defaultPrevented }) => {
    if (defaultPrevented) return;
    wasSubmitted ||= form.getAttribute("method") === "post";
    rewriteEntry();
  });

  // A page that the browser has kept in memory still has the token of the form that was sent from it.
  window.addEventListener("pageshow", ({ persisted }) => persisted && wasSubmitted && location.reload());
})();
