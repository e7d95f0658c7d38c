// Fills in what a slip's QR code carries, and takes it out of the address bar.

const fields = document.querySelector("#activate").elements;
const slip = new URLSearchParams(location.hash.slice(1));
if (slip.has("code")) {
  fields.number.value = slip.get("number");
  fields.code.value = slip.get("code");
  fields.password1.focus();
  history.replaceState(null, "", location.pathname);
}
