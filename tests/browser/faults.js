// What is wrong with the open page, in which axe must have been loaded.
async () => {
  // Rules that can find only slight faults take much of axe's time.
  const runOnly = axe._audit.rules
    .filter(({ enabled, tags }) => enabled && !tags.includes("experimental") && !tags.includes("deprecated"))
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id }) => id);
  const { violations } = await axe.run({ runOnly, resultTypes: ["violations"], preload: false });
  const faults = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  if (document.documentElement.scrollWidth > innerWidth) faults.push("scrolls sideways");
  for (const table of document.querySelectorAll(".card-table:not(.text-nowrap)")) {
    if (table.scrollWidth > table.parentElement.clientWidth + 1) faults.push("hides a column");
  }
  return faults;
}
