// A table that is too wide for its card first wraps its words, and then shows each row as a block of labelled cells.

const isTooWide = (table) => table.offsetWidth > table.parentElement.clientWidth + 1;
const isBlank = (cell) => !cell.querySelector("input, select, textarea") && /^–?$/.test(cell.textContent.trim());

function label(table) {
  let headings = [];
  for (const row of table.rows) {
    const cells = [...row.cells];
    if (row.parentElement.matches("thead")) {
      headings = cells.map((cell) => cell.firstChild?.nodeValue ?? "");
      continue;
    }
    let column = 0;
    for (const cell of cells) {
      if (column && cell.colSpan === 1) {
        cell.dataset.label = headings[column] ?? "";
        cell.classList.toggle("blank", isBlank(cell));
      }
      column += cell.colSpan;
    }
  }
}

function fit(table) {
  table.classList.remove("wrapped", "stacked");
  if (isTooWide(table)) table.classList.add("wrapped");
  if (!isTooWide(table)) return;
  label(table);
  table.classList.replace("wrapped", "stacked");
}

function fitAll() {
  // A file's first rows keep their columns.
  document.querySelectorAll(".card-table:not(.text-nowrap)").forEach(fit);
  // What is still wider than its box can be scrolled by keyboard.
  for (const box of document.querySelectorAll(".table-responsive, .desk")) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
}

// A phone also reports a resize when its address bar slides away.
let width = innerWidth;
addEventListener("resize", () => {
  if (width !== innerWidth) fitAll();
  width = innerWidth;
});
document.addEventListener("toggle", fitAll, { capture: true });
fitAll();
