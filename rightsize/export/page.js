"use strict";
// The page is complete without this script, which adds the filter and the sorting.
const table = document.getElementById("workloads");
if (table) {
  const body = table.tBodies[0];
  const rows = Array.from(body.rows);
  const names = new Map(rows.map((row) => [row, row.cells[0].textContent.toLowerCase()]));
  const headers = Array.from(table.tHead.rows[0].cells);
  const filter = document.getElementById("filter");
  const verdict = document.getElementById("verdict");

  const applyFilter = () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    let shown = 0;
    for (const row of rows) {
      const named = words.every((word) => names.get(row).includes(word));
      row.hidden = !named || (verdict.value !== "" && row.dataset.verdict !== verdict.value);
      shown += row.hidden ? 0 : 1;
    }
    document.getElementById("shown").textContent = `${shown} of ${rows.length} shown`;
  };

  const sortBy = (column) => {
    const sign = headers[column].getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headers.forEach((header) => header.removeAttribute("aria-sort"));
    headers[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const byName = new Intl.Collator("en", { numeric: true }).compare;
    const compare = column === 0 ? byName : (a, b) => a - b;
    const keyed = rows.map((row) => ({ row, key: column === 0 ? names.get(row) : Number(row.cells[column].dataset.order) }));
    keyed.sort((a, b) => sign * compare(a.key, b.key));
    // Emptying the body first spares the browser a search for each row that moves.
    body.replaceChildren();
    keyed.forEach(({ row }) => body.append(row));
  };

  filter.addEventListener("input", applyFilter);
  verdict.addEventListener("change", applyFilter);
  headers.forEach((header, column) => header.firstElementChild.addEventListener("click", () => sortBy(column)));
  document.getElementById("controls").hidden = false;
  applyFilter();
}
