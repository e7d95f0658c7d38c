// The form's fields: their values, conditions, messages and household members.

export const form = document.getElementById("answers");

const all = (selector, within = form) => [...within.querySelectorAll(selector)];
const named = (name) => all(`[name="${CSS.escape(name)}"]`);
const isPick = (control) => control.matches("[type=radio], [type=checkbox]");

export const names = (within = form) => [...new Set(all('[name^="q."]', within).map((each) => each.name))];

export function read(name) {
  const given = named(name).filter((each) => !isPick(each) || each.checked);
  return given.map((each) => each.value).filter(Boolean);
}

export function write(name, values) {
  const [, key, row] = name.split(".");
  const members = row && form.querySelector(`[data-members="${CSS.escape(`q.${key}`)}"]`);
  if (members && !named(name).length) addRow(members, row);
  for (const control of named(name)) {
    if (isPick(control)) control.checked = values.includes(control.value);
    else if (control.value !== (values[0] ?? "")) control.value = values[0] ?? "";
  }
}

// A condition names an earlier question, so one pass in order settles a chain of them.
export function arrange() {
  for (const field of all("[data-condition]")) {
    const [name, options] = JSON.parse(field.dataset.condition);
    const asked = !named(name)[0]?.closest("[hidden]");
    field.hidden = !(asked && read(name).some((value) => options.includes(value)));
  }
  for (const members of all("[data-members]")) {
    members.querySelector("[data-add]").hidden = all("[data-row]", members).length >= members.dataset.most;
  }
}

export function say(field, tone, text = "") {
  const message = field.querySelector(":scope > .field-message");
  const words = message.querySelector("[data-text]");
  message.dataset.tone = tone;
  // A screen reader repeats a live region whenever it is written to.
  if (words.textContent !== text) words.textContent = text;
  field.querySelector(":scope > [name]")?.setAttribute("aria-invalid", tone === "error");
}

export function showFirstError() {
  const field = form.querySelector('[data-tone="error"]')?.closest(".field");
  field?.querySelector("input, select, textarea, button")?.focus({ preventScroll: true });
  field?.scrollIntoView({ block: "center" });
}

function addRow(members, number) {
  const rows = members.querySelector("[data-rows]");
  rows.insertAdjacentHTML("beforeend", members.querySelector("template").innerHTML.replaceAll("__row__", Number(number)));
  return rows.lastElementChild;
}

function empty(within) {
  for (const name of names(within)) {
    write(name, []);
    named(name)[0].dispatchEvent(new Event("input", { bubbles: true }));
  }
}

form.addEventListener("input", arrange);
form.addEventListener("click", ({ target }) => {
  if (target.closest("[data-clear]")) empty(target.closest(".picks"));
  const members = target.closest("[data-members]");
  if (target.closest("[data-add]")) addRow(members, Date.now()).querySelector("input").focus();
  if (target.closest("[data-remove]")) {
    empty(target.closest("[data-row]"));
    target.closest("[data-row]").remove();
  }
  if (members) arrange();
});
arrange();
