// Shortcuts. A key presses the visible control whose data-key names it, or moves the focus to it.
// J and K move through a list's data-row links.
(() => {
  const isTyping = (element) =>
    element.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  const usable = (element) => element.getClientRects().length && !element.matches(":disabled");

  function moveThroughRows(by) {
    const rows = [...document.querySelectorAll("[data-row]")];
    const at = rows.indexOf(document.activeElement);
    rows[at < 0 ? 0 : at + by]?.focus();
  }

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !event.key) return;
    const key = event.key.toLowerCase();
    if (isTyping(event.target)) {
      if (key === "escape" || (key === "enter" && event.target.matches("input[data-key]"))) {
        event.preventDefault();
        event.target.blur();
      }
      return;
    }
    if (document.querySelector("dialog[open]")) return;
    if (key === "enter" && event.target.matches("a, summary, button:not([data-go])")) return;
    if (key.startsWith("arrow") && event.target.matches("input")) return;
    const control = [...document.querySelectorAll(`[data-key="${CSS.escape(key)}"]`)].find(usable);
    if (!control) {
      if (key === "j" || key === "k") moveThroughRows(key === "j" ? 1 : -1);
      return;
    }
    event.preventDefault();
    // A key that is held down must not label pair after pair.
    if (event.repeat) return;
    if (control.matches("[type=radio]")) control.checked = !control.checked;
    else if (control.matches("a, button, summary")) control.click();
    else control.focus();
  });
})();
