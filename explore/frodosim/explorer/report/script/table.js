// The table of all designs: its columns, its order, and a page of its rows.
const PAGE_ROWS = 30;
const [FIRST] = data.objectives;
const table = {
  element: byId("table"),
  chosen: null, // the columns, once the user has picked any; until then, as many as fit
  shown: [],
  sortBy: null, // until a heading is clicked: the designs that can win, with the best first
  descending: false,
  limit: PAGE_ROWS,
};

const isOut = (row) => at("status", row) !== "ok" || !at("fits", row);
const groupPlace = new Map(data.groups.map((group, place) => [group.assumptions, place]));

function inOrder(rows) {
  const { values, maximise } = columns.get(table.sortBy ?? FIRST);
  const sign = (table.sortBy ? table.descending : maximise) ? -1 : 1;
  const merit = (row) =>
    isOut(row) ? Infinity : (groupPlace.get(at("assumptions", row)) ?? 0) - winners.has(row) / 2;
  const ranks = ROWS.map((row) => (table.sortBy ? 0 : merit(row)));
  const byValue = (a, b) =>
    a === null || b === null ? (a === null) - (b === null) : sign * order(a, b);
  return [...rows].sort((a, b) => order(ranks[a], ranks[b]) || byValue(values[a], values[b]));
}

function tableRows() {
  const show = byId("show").value;
  if (show === "selected") return state.passing.filter((row) => state.selected.has(row));
  if (show === "published") return state.passing.filter(isPublished);
  const wanted = (row) => !show || (columns.has(show) ? at(show, row) : at("status", row) === show);
  return state.passing.filter((row) => (isPublished(row) ? state.selected.has(row) : wanted(row)));
}

function drawHeadings() {
  table.element.tHead.replaceChildren();
  const line = add(table.element.tHead, "tr");
  add(line, "th", "", { ariaLabel: "Selected" });
  for (const name of table.shown) {
    const column = columns.get(name);
    const cell = add(line, "th", "", {
      scope: "col",
      className: column.hasNumbers ? "" : "words",
      title: column.title,
    });
    const button = add(cell, "button", "", { onclick: () => sortBy(name) });
    cell.dataset.column = name;
    for (const piece of name.split(/(?<=[._])/))
      button.append(piece, document.createElement("wbr"));
  }
}

function sortBy(name) {
  table.descending = table.sortBy === name && !table.descending;
  table.sortBy = name;
  drawRows();
  writeView();
}

function drawRow(body, row) {
  const line = add(body, "tr", "", { title: at("reason", row) || at("overflows", row) });
  line.dataset.design = keyOf(row);
  line.classList.toggle("out", isOut(row));
  line.classList.toggle("front", at("pareto", row));
  line.onclick = (event) => event.target.closest("a, input") || openDesign(row);
  const box = add(add(line, "td"), "input", "", {
    type: "checkbox",
    ariaLabel: `Select ${nameOf(row)}`,
  });
  box.onchange = () => select([row], box.checked);
  for (const name of table.shown) {
    const value = at(name, row);
    const cell = add(line, "td", "", {
      className: columns.get(name).hasNumbers ? "" : "words",
    });
    if (name === "design")
      add(cell, "a", isPublished(row) ? nameOf(row) : keyOf(row), {
        href: `#design-${keyOf(row)}`,
      });
    else if (name === "status" && isPublished(row)) cell.textContent = "published";
    else if (name === "status" && value === "ok" && isOut(row)) cell.textContent = "does not fit";
    else cell.textContent = text(value);
    if (cell.textContent.length > 24) cell.classList.add("wide");
  }
}

function drawRows() {
  const rows = inOrder(tableRows());
  const body = table.element.tBodies[0];
  body.replaceChildren();
  rows.slice(0, table.limit).forEach((row) => drawRow(body, row));
  const ours = rows.filter((row) => !isPublished(row)).length;
  const published = rows.length - ours ? `, and ${rows.length - ours} published` : "";
  byId("count").textContent = `${text(ours)} of ${text(data.count)} designs${published}`;
  byId("more").hidden = rows.length <= table.limit;
  for (const cell of table.element.querySelectorAll("th[data-column]")) {
    cell.ariaSort =
      cell.dataset.column !== table.sortBy ? "none" : table.descending ? "descending" : "ascending";
  }
  markSelected();
  fitColumns();
}

function markSelected() {
  for (const line of table.element.tBodies[0].rows) {
    line.querySelector("input").checked = line.classList.toggle(
      "selected",
      state.selected.has(rowOf.get(line.dataset.design)),
    );
  }
}

// Takes away the least wanted columns until none is cut off. The user's own choice scrolls instead.
function fitColumns() {
  const holder = byId("rows");
  const isTooWide = () => table.element.offsetWidth > holder.clientWidth;
  while (!table.chosen && isTooWide() && table.shown.length > 2) {
    const place = table.shown.indexOf(data.wanted.findLast((name) => table.shown.includes(name)));
    table.shown.splice(place, 1);
    for (const line of table.element.rows) line.deleteCell(place + 1);
  }
  holder.classList.toggle("boxed", isTooWide());
  for (const box of byId("picker").querySelectorAll("input"))
    box.checked = table.shown.includes(box.value);
}

function drawTable() {
  table.shown = table.chosen ?? [...new Set(["design", "status", ...data.mainAxes, ...data.wanted])];
  drawHeadings();
  drawRows();
}

function setUpTable() {
  for (const name of [...columns.keys()].filter((each) => each !== "design")) {
    const label = add(byId("picker").lastElementChild, "label");
    const box = add(label, "input", "", { type: "checkbox", value: name });
    label.append(" ", name);
    box.onchange = () => {
      table.chosen = box.checked
        ? [...table.shown, name]
        : table.shown.filter((each) => each !== name);
      drawTable();
    };
  }
  byId("more").onclick = () => {
    table.limit *= 4;
    drawRows();
  };
  drawTable();
}
