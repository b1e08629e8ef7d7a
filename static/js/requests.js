// What happens around htmx's requests: the CSRF token, and saying so when one fails.
(() => {
  const part = (name) => document.getElementById(name ? `failure-${name}` : "failure");
  let pressed = null;
  let unsaved = false;

  // Read afresh each time, since signing in again in another tab changes it.
  window.csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    delete detail.parameters.csrfmiddlewaretoken;
    detail.headers["X-CSRFToken"] = window.csrfToken();
    if (detail.verb === "get") return;
    pressed?.removeAttribute("aria-pressed");
    pressed = detail.triggeringEvent?.submitter ?? detail.elt;
  });

  document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
    if (detail.xhr.status < 400 && (!unsaved || detail.requestConfig.verb !== "get")) {
      unsaved = false;
      part().hidden = true;
    }
  });

  function fail({ detail: { xhr, requestConfig } }) {
    const refused = xhr.status >= 400 && xhr.status < 500;
    const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    const cause = refused && explained ? xhr.responseText
      : xhr.status ? `The server failed (status ${xhr.status}).`
      : "The server did not answer.";
    const writing = requestConfig.verb !== "get";
    unsaved = writing && (!refused || xhr.status === 401);
    part("text").textContent =
      (writing ? "Not saved. " : "") + cause + (unsaved ? " Your answer is kept here." : "");
    part("sign-in").hidden = xhr.status !== 401;
    part("retry").hidden = !unsaved;
    part("reload").hidden = unsaved;
    part().hidden = false;
    if (unsaved && pressed.matches("button")) pressed.setAttribute("aria-pressed", "true");
  }

  for (const name of ["responseError", "sendError", "timeout"]) {
    document.addEventListener(`htmx:${name}`, fail);
  }
  part("retry").addEventListener("click", () => pressed.click());
  window.addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
})();
