// One more box to paste a review into.
document.querySelector("[data-add-box]").addEventListener("click", () => {
  const boxes = document.querySelectorAll(".boxes fieldset");
  const box = boxes[0].cloneNode(true);
  const text = box.querySelector("textarea");
  box.querySelector("legend").textContent = `Review ${boxes.length + 1}`;
  text.setAttribute("aria-label", `Text of review ${boxes.length + 1}`);
  text.value = box.querySelector("input").value = "";
  boxes[boxes.length - 1].after(box);
  text.focus();
});
