// Tells the server that someone is still reading a pair, so that long reviews are paid time.
(() => {
  const EVERY_MILLISECONDS = 30_000;
  const url = document.currentScript.dataset.url;
  let stirred = false;

  for (const name of ["keydown", "pointermove", "pointerdown", "wheel"]) {
    document.addEventListener(name, () => (stirred = true), { passive: true });
  }
  setInterval(async () => {
    if (!stirred || document.hidden || !document.querySelector(".workspace")) return;
    stirred = false;
    const headers = { "X-CSRFToken": window.csrfToken(), "HX-Request": "true" };
    const response = await fetch(url, { method: "POST", headers }).catch(() => null);
    const today = document.querySelector(".today");
    if (response?.ok && today) today.innerHTML = await response.text();
  }, EVERY_MILLISECONDS);
})();
