// The student's form: attachments, and going on to submit.

import { save } from "./autosave.js";
import { form, say, showFirstError } from "./fields.js";
import { post } from "./server.js";

let transfers = Promise.resolve(true);

async function transfer(box, url, body) {
  const { text, trouble, refusal } = await post(url, body, { seconds: 600 });
  if (trouble) return refusal ?? form.dataset.notSent;
  box.querySelector("[data-files]").innerHTML = text;
}

async function upload(box, files) {
  const field = box.closest(".field");
  const faults = [];
  say(field, "busy", form.dataset.uploading);
  for (const file of files) {
    const body = new FormData();
    body.append("question", box.dataset.attachments);
    body.append("file", file);
    const fault = file.size > form.dataset.mostBytes ? form.dataset.tooLarge : await transfer(box, form.dataset.attach, body);
    if (fault) faults.push(`${file.name} – ${fault}`);
  }
  say(field, faults.length ? "error" : "", faults.join(" "));
  return !faults.length;
}

async function remove(box, url) {
  const fault = await transfer(box, url);
  say(box.closest(".field"), fault ? "error" : "", fault);
  return !fault;
}

form.addEventListener("change", ({ target }) => {
  if (target.type !== "file") return;
  const files = [...target.files];
  target.value = "";
  transfers = transfers.then(() => upload(target.closest("[data-attachments]"), files));
});

form.addEventListener("click", async ({ target }) => {
  const detach = target.closest("[data-detach]");
  if (detach) {
    const box = detach.closest("[data-attachments]");
    transfers = transfers.then(() => remove(box, detach.dataset.detach));
  }
  if (!target.closest("[data-continue]")) return;
  if (!(await transfers)) {
    // Stop once, so that nobody submits believing that a file went with it.
    transfers = Promise.resolve(true);
    form.querySelector('[data-field]:has([data-attachments]) > [data-tone="error"]')?.scrollIntoView({ block: "center" });
  } else if (await save()) {
    location.assign(form.dataset.next);
  }
});

form.addEventListener("submit", (event) => event.preventDefault());
if ("checking" in form.dataset) showFirstError();
