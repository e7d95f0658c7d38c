// Sends the upload form in the background, to show how much of a large file has gone.

const form = document.querySelector("#upload");
const input = form.elements.file;
const drop = input.closest(".drop");
const bar = form.querySelector("progress");
const button = form.querySelector("button");
const error = form.querySelector("#upload-error");

function fail(message) {
  error.lastElementChild.textContent = message;
  error.hidden = button.disabled = false;
  bar.hidden = true;
}

for (const type of ["dragenter", "dragleave", "drop"]) {
  input.addEventListener(type, () => drop.classList.toggle("is-over", type === "dragenter"));
}

const label = form.querySelector("#upload-name");
const invitation = label.textContent;
input.addEventListener("change", () => {
  label.textContent = input.files[0]?.name ?? invitation;
  error.hidden = true;
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (input.files[0].size > Number(form.dataset.maxBytes)) return fail(form.dataset.tooLarge);
  const request = new XMLHttpRequest();
  request.open("POST", form.action);
  request.setRequestHeader("Accept", "application/json");
  request.responseType = "json";
  request.upload.addEventListener("progress", ({ loaded, total }) => (bar.value = loaded / total));
  request.addEventListener("loadend", () => {
    if (request.response?.next) location.assign(request.response.next);
    else fail(request.response?.error ?? form.dataset.failed);
  });
  request.send(new FormData(form));
  error.hidden = button.disabled = true;
  bar.hidden = false;
});

// Going back restores the page as it was left, in mid-upload.
addEventListener("pageshow", () => {
  button.disabled = false;
  bar.hidden = true;
});
