// The table that is refreshed while papers arrive must not undo a filter chosen meanwhile.
(() => {
  const filters = document.getElementById("filters");
  document.addEventListener("htmx:beforeRequest", (event) => {
    if (event.detail.elt.id === "papers" && filters.matches(".htmx-request")) event.preventDefault();
    if (event.detail.elt === filters) htmx.trigger("#papers", "htmx:abort");
  });
  // Coming back from a paper, J and K go on from its row.
  if (/^#paper-\d+$/.test(location.hash)) document.querySelector(location.hash)?.focus();
})();
