// Guessing a newcomer's time zone, copying a link, picking sentences, and guarding unsaved edits.
(() => {
  const zones = document.querySelector("[data-guess-zone] [name=time_zone]");
  if (zones) {
    const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
    // A browser may use a zone's old name, such as Asia/Calcutta, which the server may lack.
    const browserName = (timeZone) => {
      try {
        return Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
      } catch {
        return null;
      }
    };
    const names = [...zones.options].map((option) => option.value);
    zones.value = names.includes(here) ? here : names.find((name) => browserName(name) === here) ?? "UTC";
  }

  document.querySelector("[data-copy]")?.addEventListener("click", async ({ target }) => {
    const field = document.getElementById(target.dataset.copy);
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      target.textContent = "Copied";
    } catch {
      // Pages served without HTTPS have no clipboard.
      target.textContent = "Press Ctrl+C";
    }
  });

  for (const shortcut of document.querySelectorAll("[data-enter-list]")) {
    shortcut.addEventListener("click", () => {
      const list = shortcut.parentElement;
      const sentence = list.querySelector("input:checked") ?? list.querySelector("input");
      if (!sentence) return;
      sentence.checked = true;
      sentence.focus();
    });
  }

  const form = document.querySelector("[data-unsaved]");
  form?.addEventListener("input", () => (form.dataset.unsaved = "yes"));
  form?.addEventListener("submit", () => (form.dataset.unsaved = ""));
  // A long review has a field for each sentence, and the server takes only so many.
  form?.addEventListener("formdata", ({ formData }) => {
    const chosen = formData.getAll("add").filter(Boolean);
    formData.delete("add");
    for (const tag of chosen) formData.append("add", tag);
  });
  window.addEventListener("beforeunload", (event) => form?.dataset.unsaved && event.preventDefault());
})();
