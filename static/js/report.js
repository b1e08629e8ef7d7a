// One finding is current: the keys act on it, and its two comments are shown and tied together.
(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const current = () => document.querySelector(".finding.current");
  const isWide = () => matchMedia("(min-width: 60.01rem)").matches;
  const markOf = (link) => document.getElementById(link.hash.slice(1));
  let tied = [];

  function giveKeys() {
    for (const button of all("[data-shortcut]")) {
      if (current()?.contains(button)) button.dataset.key = button.dataset.shortcut;
      else delete button.dataset.key;
    }
  }

  function fold(review, folded) {
    review.classList.toggle("folded", folded);
    review.querySelector("h3 button").setAttribute("aria-expanded", String(!folded));
  }

  // `asked` is a mark of this finding, which takes the place of the comment on its side.
  function select(finding, asked) {
    for (const each of all(".finding")) each.classList.toggle("current", each === finding);
    giveKeys();
    const links = all("[data-comment]", finding);
    tied = links.slice(0, 2).map(markOf);
    const link = links.find((each) => markOf(each) === asked);
    if (link) {
      const side = (each) => each.closest("figure").className;
      const kept = tied[side(link) === side(links[0]) ? 1 : 0];
      tied = asked.parentElement === kept.parentElement ? [asked] : [asked, kept];
    }
    for (const mark of all(".review mark")) {
      mark.classList.toggle("related", mark.dataset.numbers.split(" ").includes(finding.dataset.number));
      mark.classList.toggle("current", tied.includes(mark));
    }
    if (!isWide()) return;
    for (const review of all(".review")) fold(review, !tied.some((mark) => review.contains(mark)));
    for (const mark of tied) mark.parentElement.scrollTop = mark.offsetTop - 96;
    drawTie();
  }

  function drawTie() {
    const tie = document.querySelector(".tie");
    if (!tie) return;
    const origin = tie.getBoundingClientRect();
    const ends = tied.filter((mark) => mark.offsetParent).map((mark) => {
      const [box, own] = [mark.parentElement, mark].map((each) => each.getBoundingClientRect());
      const [top, bottom] = [own.top, own.bottom].map((y) => Math.min(Math.max(y, box.top), box.bottom) - origin.top);
      return { left: box.left - origin.left + 6, right: box.right - origin.left - 6, top, bottom, middle: (top + bottom) / 2 };
    });
    const [a, b] = ends.sort((one, other) => one.left - other.left);
    const between = b && (a.right + b.left) / 2;
    tie.firstChild.setAttribute("d", !b ? "" :
      `M${a.right} ${a.top}V${a.bottom}M${b.left} ${b.top}V${b.bottom}` +
      `M${a.right} ${a.middle}C${between} ${a.middle} ${between} ${b.middle} ${b.left} ${b.middle}`);
  }

  function goTo(finding, asked) {
    if (!finding) return;
    select(finding, asked);
    finding.focus({ preventScroll: true });
    const above = document.querySelector(".comparison").getBoundingClientRect().top - 12;
    if (isWide() && above > 0) scrollBy(0, above);
    finding.scrollIntoView({ block: "nearest" });
  }

  async function copyNote(button) {
    const note = button.closest(".finding").querySelector(".note");
    const label = button.querySelector("span");
    try {
      await navigator.clipboard.writeText(note.textContent);
      label.textContent = "Copied";
    } catch {
      // Pages served without HTTPS have no clipboard.
      note.parentElement.open = true;
      getSelection().selectAllChildren(note);
      label.textContent = "Press Ctrl+C";
    }
    announce(label.textContent);
    setTimeout(() => (label.textContent = "Copy a note"), 3000);
  }

  const announce = (text) => (document.getElementById("announcement").textContent = text);
  const isUnchecked = (finding) => finding.querySelector("[data-verdict=''][data-stage='']");

  function start() {
    const findings = all(".finding");
    const named = findings.find((finding) => `#${finding.id}` === location.hash);
    const first = named ?? findings.find(isUnchecked) ?? findings[0];
    if (first) select(first);
  }

  document.addEventListener("click", (event) => {
    const target = event.target.closest("a, button") ?? event.target;
    const finding = target.closest(".finding");
    const findings = all(".finding");
    if (target.matches("[data-step]")) {
      goTo(findings[findings.indexOf(current()) + Number(target.dataset.step)]);
    } else if (target.matches("[data-finding]")) {
      event.preventDefault();
      let mark = target.closest(".text") && target;
      while (mark && !mark.matches("mark")) mark = mark.previousElementSibling;
      goTo(document.getElementById(`finding-${target.dataset.finding}`), mark);
    } else if (target.matches("[data-comment]")) {
      fold(markOf(target).closest(".review"), false);
      select(finding, markOf(target));
      if (isWide()) event.preventDefault();
    } else if (target.matches(".review h3 button")) {
      fold(target.closest(".review"), !target.closest(".folded"));
      drawTie();
    } else if (finding && finding !== current()) {
      select(finding);
    }
    if (target.matches("[data-copy-note]")) copyNote(target);
  });

  document.addEventListener("focusin", ({ target }) => {
    const finding = target.closest(".finding");
    if (finding && finding !== current()) select(finding);
  });

  // The next finding comes only once the verdict is saved, so a failure is never passed over.
  document.addEventListener("htmx:afterSettle", ({ target, detail }) => {
    if (target.id === "report") return start();
    if (!target.matches(".marks")) return;
    giveKeys();
    const finding = target.closest(".finding");
    const { verdict, stage } = target.dataset;
    announce(`Finding ${finding.dataset.number}: ${[verdict, stage].filter(Boolean).join(", ") || "no mark"}.`);
    if (detail.requestConfig.parameters.verdict && finding === current()) {
      const findings = all(".finding");
      goTo(findings.slice(findings.indexOf(finding)).find(isUnchecked));
    }
  });

  document.addEventListener("scroll", drawTie, { capture: true, passive: true });
  addEventListener("resize", drawTie);
  start();
})();
