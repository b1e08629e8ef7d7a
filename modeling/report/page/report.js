// The report reads and links without this. It adds filters, copying, and showing both comments.
const filters = document.querySelector(".filters");
const rows = [...document.querySelectorAll("[data-paper]")];

function applyFilters() {
  const { words, aspect, severity, whole } = filters.elements;
  document.body.classList.toggle("brief", !whole.checked);
  for (const row of rows) {
    const paper = document.getElementById(row.dataset.paper);
    const hasWords = row.cells[0].textContent.toLowerCase().includes(words.value.trim().toLowerCase());
    const hasFinding = [...paper.querySelectorAll(".finding")].some(
      ({ dataset }) =>
        (!aspect.value || dataset.aspect === aspect.value) &&
        (!severity.value || severity.value.includes(dataset.severity)),
    );
    row.hidden = paper.hidden = !hasWords || Boolean((aspect.value || severity.value) && !hasFinding);
  }
  const shown = rows.filter((row) => !row.hidden).length;
  filters.querySelector("output").value = shown < rows.length ? `${shown} of ${rows.length} papers match.` : "";
}

function showInReviews(link) {
  filters.elements.whole.checked = true;
  applyFilters();
  for (const mark of document.querySelectorAll(".current")) mark.classList.remove("current");
  // The comment that was asked for goes last, so that its review stops at it.
  const links = [...link.closest(".finding").querySelectorAll("figcaption a")].reverse();
  for (const { hash } of [...links, link]) {
    const mark = document.getElementById(hash.slice(1));
    mark.classList.add("current");
    mark.parentElement.scrollTop = mark.offsetTop - mark.parentElement.clientHeight / 3;
  }
  const mark = document.getElementById(link.hash.slice(1));
  mark.closest("section").scrollIntoView({ block: "center" });
  mark.nextElementSibling.focus({ preventScroll: true });
}

async function copyNote(button) {
  const note = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(note.textContent);
    button.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(note);
    button.textContent = "Selected: copy it with the keyboard";
  }
}

document.addEventListener("click", (event) => {
  if (event.target.matches("figcaption a")) {
    event.preventDefault();
    showInReviews(event.target);
  } else if (event.target.matches(".finding button")) {
    copyNote(event.target);
  }
});
filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
for (const control of document.querySelectorAll(".filters, .finding button")) control.hidden = false;
