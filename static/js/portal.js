// Small behaviours that any page asks for by attribute.

// The menu's group that holds this page starts open.
document.querySelector(".side details:has([aria-current])")?.setAttribute("open", "");

// <button data-print> prints the page.
document.addEventListener("click", (event) => event.target.closest("[data-print]") && print());

// <a data-key="j"> is followed, and <input data-key="/"> focused, by that key. Ctrl+Enter sends a form.
document.addEventListener("keydown", (event) => {
  // While Chinese is being typed, Escape and Enter belong to the input method.
  if (event.isComposing) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
  const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  if (typing && event.key === "Escape") event.target.blur();
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!target) return;
  event.preventDefault();
  target.focus();
  target.click();
});
