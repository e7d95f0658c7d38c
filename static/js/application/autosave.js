// Sends only the fields that changed, and takes every other field from the reply. So tabs and devices merge,
// and sending the same change twice does no harm.

import { arrange, form, names, read, say, write } from "./fields.js";
import { post } from "./server.js";
import { vault } from "./vault.js";

const DELAY = 1200;
const LONGEST_DELAY = 10000;
const RETRY = 4000;

const status = document.getElementById("saving");
const kept = vault(form.dataset.secret);
const unsent = new Map();
let sending = Promise.resolve();
let timer, reply, failing, busy;
let pause = DELAY;

function tell(state, text = status.dataset[state]) {
  status.dataset.state = state;
  if (status.textContent !== text) status.textContent = text;
}

function saveIn(delay) {
  if (!busy) timer ??= setTimeout(save, delay);
}

const encoded = (changes) =>
  new URLSearchParams([...changes].flatMap(([name, values]) => ["", ...values].map((value) => [name, value])));

// One request at a time, so that an older value never lands after a newer one. Resolves to whether all is saved.
export function save() {
  clearTimeout(timer);
  timer = undefined;
  return (sending = sending.then(send, send));
}

async function send() {
  const sent = new Map(unsent);
  const began = performance.now();
  busy = true;
  const { text, trouble, refusal } = await post(form.dataset.save, encoded(sent), { seconds: 20 });
  busy = false;
  // A slow server is a busy one, so every page asks less often.
  pause = Math.min(DELAY + 4 * (performance.now() - began), LONGEST_DELAY);
  failing = Boolean(trouble);
  if (trouble) {
    tell(trouble, refusal);
    // Spread out, so that a whole lecture hall does not retry in the same instant.
    if (trouble === "offline") saveIn(RETRY * (1 + Math.random()));
    return false;
  }
  reply = JSON.parse(text);
  for (const [name, values] of sent) if (unsent.get(name) === values) unsent.delete(name);
  kept.keep(unsent);
  for (const name of new Set([...names(), ...Object.keys(reply.draft)])) {
    if (!unsent.has(name)) write(name, reply.draft[name] ?? []);
  }
  arrange();
  showMessages();
  tell(unsent.size ? "saving" : "saved");
  if (unsent.size) saveIn(pause);
  return !unsent.size;
}

function showMessages() {
  if (!reply) return;
  const errors = "checking" in form.dataset ? { ...reply.missing, ...reply.errors } : reply.errors;
  for (const field of form.querySelectorAll("[data-field]")) {
    const name = field.dataset.field;
    if (unsent.has(name) || field.querySelector("[data-attachments]")) continue;
    const text = errors[name] ?? reply.warnings[name];
    // Half an ID number is not a mistake while it is still being typed.
    const typing = field.querySelector(":scope > :is(input, textarea):focus ~ [data-tone='']");
    if (!typing) say(field, name in errors ? "error" : text ? "warning" : "", text);
  }
  for (const output of form.querySelectorAll("[data-per-head]")) output.value = reply.income_per_head || "–";
}

function changed(name) {
  unsent.set(name, read(name));
  kept.keep(unsent);
  if (!failing) tell("saving");
  saveIn(pause);
}

// A phone may freeze or close a hidden page without warning, and only a keepalive request outlives it.
function sendBeforeLeaving() {
  if (unsent.size) post(form.dataset.save, encoded(unsent), { seconds: 20, keepalive: true });
}

form.addEventListener("input", ({ target }) => target.name?.startsWith("q.") && changed(target.name));
// Late, so that a new message does not move the button that is being tapped.
form.addEventListener("focusout", () => setTimeout(showMessages, 300));
addEventListener("online", save);
addEventListener("focus", save);
addEventListener("pageshow", (event) => event.persisted && location.reload());
document.addEventListener("visibilitychange", () => (document.hidden ? sendBeforeLeaving() : save()));
addEventListener("beforeunload", (event) => unsent.size && (failing || !kept.works) && event.preventDefault());

kept.recover().then((entries) => {
  for (const [name, values] of entries.filter(([name]) => !unsent.has(name))) {
    write(name, values);
    changed(name);
  }
  arrange();
});
