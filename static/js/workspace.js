// The flowchart: one step's panel at a time, and no answer before the last step is reached.
(() => {
  const DECIDE = 3;
  // A double click or a bouncing key must not answer the next pair, unread.
  const SETTLE_MILLISECONDS = 300;
  let sentAt = -Infinity;

  const find = (selector) => document.querySelector(`.workspace ${selector}`);
  const findAll = (selector) => document.querySelectorAll(`.workspace ${selector}`);
  const workspace = () => document.querySelector(".workspace");

  function show(step) {
    const state = workspace().dataset;
    const reached = Number(state.step);
    state.shown = step;
    for (const panel of findAll("[data-panel]")) panel.hidden = panel.dataset.panel != step;
    for (const hint of findAll("[data-for]")) hint.hidden = hint.dataset.for != step;
    for (const button of findAll("[data-go]")) {
      button.disabled = button.dataset.go > reached + 1;
      button.ariaCurrent = button.dataset.go == step ? "step" : null;
    }
    if (find(".onward")) {
      find(".onward").hidden = reached === DECIDE;
      find(".answer").hidden = reached < DECIDE;
    }
    for (const mark of findAll(".review mark")) {
      const review = mark.parentElement;
      const room = Math.max(review.clientHeight - mark.offsetHeight, 0);
      review.scrollTop = mark.offsetTop - room / 2;
    }
  }

  function goTo(step) {
    if (step > workspace().dataset.step) {
      workspace().dataset.step = step;
      // If this is lost, the step is only asked once more.
      const headers = { "X-CSRFToken": window.csrfToken(), "HX-Request": "true" };
      const url = find("[data-onward]").dataset[`url${step}`];
      fetch(url, { method: "POST", headers, keepalive: true }).catch(() => {});
    }
    show(step);
  }

  function begin() {
    const outcome = document.querySelector(".outcome")?.textContent ?? "";
    const announcer = document.getElementById("announcer");
    if (announcer) announcer.textContent = outcome;
    if (!workspace()) return;
    show(Number(workspace().dataset.step));
    const wait = sentAt + SETTLE_MILLISECONDS - performance.now();
    const buttons = wait > 0 ? findAll(".choices button") : [];
    for (const button of buttons) button.disabled = true;
    setTimeout(() => buttons.forEach((button) => (button.disabled = false)), wait);
  }

  document.addEventListener("click", ({ target }) => {
    const step = target.closest("[data-go]")?.dataset.go;
    if (step) goTo(Number(step));
    if (target.closest("[data-onward]")) goTo(Number(workspace().dataset.shown) + 1);
  });
  // A page that replaces this one must wait too.
  const remembered = Number(sessionStorage.getItem("answeredAt"));
  if (remembered) sentAt = remembered - performance.timeOrigin;
  document.addEventListener("submit", () => {
    sentAt = performance.now();
    sessionStorage.setItem("answeredAt", performance.timeOrigin + sentAt);
  }, true);
  document.addEventListener("htmx:afterSwap", ({ target }) => target.id === "work" && begin());
  begin();
})();
