// A paper form is sent whole, so leaving before then would lose the typing.

import { form, showFirstError } from "./fields.js";

let unsaved = false;
form.addEventListener("input", () => (unsaved = true));
form.addEventListener("submit", () => (unsaved = false));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
showFirstError();
