// Refuses too large an upload before it is sent, and says so while a large one is on its way.
(() => {
  const input = document.getElementById("files");
  const sending = document.getElementById("sending");
  input.addEventListener("change", () => {
    const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
    const over = bytes > Number(input.dataset.bytes) || input.files.length > Number(input.dataset.files);
    input.setCustomValidity(over ? input.dataset.refusal : "");
    input.reportValidity();
  });
  input.form.addEventListener("submit", () => (sending.hidden = false));
  window.addEventListener("pageshow", () => (sending.hidden = true));
})();
