// Shows the answers of the question on which this one depends.
document.querySelector("[name=depends_on]")?.addEventListener("change", (event) => {
  for (const answers of document.querySelectorAll("[data-source]")) {
    answers.hidden = answers.dataset.source !== event.target.value;
  }
});
