// What happens between pressing a button and the next page, and when that page has an error.

const BUSY_MS = 5000;
const failed = document.getElementById("request-failed");
const signedOut = document.getElementById("signed-out");

function showTrouble(shown) {
  for (const each of document.querySelectorAll(".trouble")) each.hidden = each !== shown;
}

function isChanged(control) {
  if (control.options) return [...control.options].some((each) => each.index && each.selected !== each.defaultSelected);
  if (control.matches("[type=radio], [type=checkbox]")) return control.checked !== control.defaultChecked;
  return control.value !== control.defaultValue;
}

// A form that came back with an error holds typing that was never saved.
const isUnsaved = (form) =>
  form.querySelector("[role=alert], [aria-invalid=true]") || [...form.querySelectorAll("input, select, textarea")].some(isChanged);

// Sent after the session has ended, a form would be lost at the sign-in page. Signing in again changes the token.
async function sendIfSignedIn(form) {
  const answer = await fetch(signedOut.dataset.check, { redirect: "manual" }).catch(() => null);
  if (!answer?.ok) {
    form.removeAttribute("aria-busy");
    return showTrouble(answer?.type === "opaqueredirect" ? signedOut : failed);
  }
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  form.elements.csrfmiddlewaretoken.value = page.querySelector("[name=csrfmiddlewaretoken]").value;
  showTrouble(null);
  sendOnce(form);
  form.submit();
}

// Only for a while, since a download leaves the page as it is.
function sendOnce(form) {
  form.setAttribute("aria-busy", "true");
  setTimeout(() => form.removeAttribute("aria-busy"), BUSY_MS);
}

// A double click sends once. <form data-confirm="Question?"> asks first. <form data-guard> keeps its typing safe.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (form.hasAttribute("aria-busy") || (question && !confirm(question))) return event.preventDefault();
  if (!form.matches("[data-guard]")) return sendOnce(form);
  event.preventDefault();
  form.setAttribute("aria-busy", "true");
  sendIfSignedIn(form);
});

addEventListener("beforeunload", (event) => {
  if ([...document.querySelectorAll("[data-guard]:not([aria-busy])")].some(isUnsaved)) event.preventDefault();
});

for (const type of ["htmx:responseError", "htmx:sendError"]) document.addEventListener(type, () => showTrouble(failed));
document.addEventListener("htmx:afterSwap", () => showTrouble(null));

// <select data-submit> sends its form when it changes. Keys only step through it, until Enter or Tab.
for (const select of document.querySelectorAll("[data-submit]")) {
  const shown = select.value;
  const send = () => select.value !== shown && select.form.requestSubmit();
  let keyedAt = -Infinity;
  select.addEventListener("keydown", (event) => (["Enter", "Tab"].includes(event.key) ? send() : (keyedAt = event.timeStamp)));
  select.addEventListener("change", (event) => event.timeStamp - keyedAt > 100 && send());
}

// Focus brings an error into view, and has a screen reader say it.
const invalid = document.querySelector("main [aria-invalid=true]");
const refusal = document.querySelector("main .notice-error:not([hidden])");
if (invalid) {
  invalid.focus({ preventScroll: true });
  invalid.scrollIntoView({ block: "center" });
} else if (refusal && !document.querySelector("[autofocus]")) {
  refusal.tabIndex = -1;
  refusal.focus();
}
