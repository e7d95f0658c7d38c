// The class table from the keyboard. Without this script it is still a form that works.

const form = document.getElementById("class-table");
const rows = [...document.querySelectorAll(".row-case")];
const field = (row, name) => row.querySelector(`[name$="-${name}"]`);
const filled = () => rows.filter((row) => field(row, "choice")?.value || field(row, "reason")?.value);
let current = null;
let evidence = null; // The open panel, which follows the current row.

function lowers(row) {
  const chosen = field(row, "choice").value;
  return /^\d$/.test(chosen) && Number(chosen) < Number(row.dataset.before);
}

function refresh(row) {
  const ground = field(row, "ground");
  if (ground) ground.hidden = ground.disabled = !lowers(row);
  row.classList.toggle("filled", Boolean(field(row, "choice")?.value));
  const badge = document.getElementById("filled");
  if (badge) Object.assign(badge, { textContent: filled().length, hidden: !filled().length });
}

function select(row) {
  if (row === current) return;
  current?.removeAttribute("aria-current");
  current = row;
  row.setAttribute("aria-current", "true");
  if (evidence) showEvidence();
}

function go(step) {
  const row = rows[rows.indexOf(current) + step] ?? current;
  row.focus({ preventScroll: true });
  select(row);
  row.rows[0].scrollIntoView({ block: evidence ? "start" : "nearest" });
}

function hideEvidence() {
  evidence?.parentElement.querySelector("[data-show-evidence]").setAttribute("aria-expanded", "false");
  evidence?.remove();
  evidence = null;
}

// So that the table keeps what has been typed.
function openElsewhere(panel) {
  for (const each of panel.querySelectorAll("form, a:not([href^='#'])")) each.target = "_blank";
}

async function showEvidence() {
  hideEvidence();
  const [row, panel] = [current, current.insertRow()];
  evidence = panel;
  panel.className = "evidence";
  row.querySelector("[data-show-evidence]").setAttribute("aria-expanded", "true");
  const cell = Object.assign(panel.insertCell(), { colSpan: row.rows[0].cells.length });
  // Each look is logged, so rows that are only passed over are not fetched.
  await new Promise((resolve) => setTimeout(resolve, 120));
  if (evidence !== panel) return;
  try {
    const response = await fetch(row.dataset.evidence, { redirect: "error" });
    if (!response.ok) throw new Error(response.statusText);
    // Parsed apart, or the panel's own forms would be merged into the table's.
    const parsed = Object.assign(document.createElement("template"), { innerHTML: await response.text() });
    cell.append(parsed.content);
    htmx.process(cell);
    openElsewhere(cell);
    cell.addEventListener("htmx:load", () => openElsewhere(cell));
  } catch {
    cell.textContent = form.dataset.failed;
  }
}

function toggleEvidence() {
  if (evidence) hideEvidence();
  else showEvidence();
  go(0);
}

function choose(option) {
  option.selected = true;
  refresh(current);
  if (lowers(current)) field(current, "ground").focus();
  else if (/^\d$|^later$/.test(option.value)) go(1);
  else field(current, "reason").focus();
}

function clear() {
  for (const name of ["choice", "reason", "ground"]) if (field(current, name)) field(current, name).value = "";
  refresh(current);
}

// Each of these returns whether it used the key.
function inField(target, key) {
  const isGround = target === field(current, "ground");
  if (isGround && /^\d$/.test(key) && target.options[key]) target.selectedIndex = Number(key);
  else if (key !== "Enter" && key !== "Escape") return false;
  if (isGround && key !== "Escape") field(current, "reason").focus();
  else go(key === "Enter" ? 1 : 0);
  return true;
}

function onRow(key) {
  const wanted = key === "a" ? current.dataset.before : key;
  const option = [...current.querySelectorAll("[data-press]")].find((each) => each.dataset.press === wanted);
  if (option) choose(option);
  else if (key === "j" || key === "ArrowDown") go(1);
  else if (key === "k" || key === "ArrowUp") go(-1);
  else if (key === "e") toggleEvidence();
  else if (key === "r") field(current, "reason")?.focus();
  else if (key === "x") clear();
  else return false;
  return true;
}

function onKey(event) {
  const { target, key } = event;
  if (event.isComposing || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (key === "Enter" && !target.form) form.requestSubmit();
    return;
  }
  const typing = target.matches("input, select, textarea");
  if (typing && !(target.form === form && current.contains(target))) return;
  if (typing ? inField(target, key) : onRow(key)) {
    event.preventDefault();
    event.stopPropagation();
  }
}

if (form) {
  document.addEventListener("keydown", onKey, { capture: true });
  for (const row of rows) {
    refresh(row);
    row.addEventListener("input", () => refresh(row));
    row.addEventListener("focusin", (event) => event.target.matches("[data-show-evidence]") || select(row));
    row.querySelector("[data-show-evidence]").addEventListener("click", () => {
      if (row !== current) hideEvidence();
      select(row);
      toggleEvidence();
    });
  }
  select(form.querySelector(".unsaved") ?? form.querySelector("[data-waiting]") ?? rows[0]);
  go(0);
}
