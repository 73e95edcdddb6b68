// Ties the filter, the plots and the table to one selection.
if (matchMedia("(pointer: coarse), (max-width: 600px)").matches)
  byId("drag").querySelector("[value=scroll]").checked = true;
const panels = [...document.querySelectorAll(".panel")].map(
  (element, place) => new Panel(element, data.plots[place], place === 0),
);

function select(rows, wanted) {
  rows.forEach((row) => (wanted ? state.selected.add(row) : state.selected.delete(row)));
  const count = state.selected.size;
  Object.assign(byId("compare"), {
    disabled: count < 2,
    textContent: count < 2 ? "Select two or more to compare" : `Compare ${text(count)} selected`,
  });
  byId("clear").disabled = !count;
  panels.forEach((panel) => panel.mark());
  markSelected();
}

// The table lists a published design only while it is selected, so it is drawn again.
function selectAndList(rows, wanted) {
  select(rows, wanted);
  drawRows();
}

function fillPlots() {
  panels.forEach((panel) => panel.fill());
  drawLegend(panels);
}

function applyFilter() {
  let terms = [];
  let fault = "";
  try {
    terms = readFilter(byId("filter").value);
  } catch (error) {
    if (!(error instanceof NotUnderstood)) throw error;
    fault = `The filter is not understood, and is not applied. ${error.message}`;
  }
  const reading = terms.length
    ? `The table and the plots show: ${terms.map((term) => term.reading).join(", and ")}.`
    : "";
  Object.assign(byId("reading"), {
    textContent: fault || reading,
    className: fault ? "caveat" : "",
  });
  byId("filter").ariaInvalid = String(Boolean(fault));
  const before = state.passing.join();
  state.passing = ROWS.filter((row) => terms.every((term) => term.test(row)));
  table.limit = PAGE_ROWS;
  drawTable();
  writeView();
  if (state.passing.join() === before) return;
  fillPlots();
  panels.forEach((panel, place) => panel.frame(place === 0 && !terms.length));
}

byId("filter").oninput = byId("show").onchange = applyFilter;
byId("drag").onchange = () => panels.forEach((panel) => panel.useTool());
byId("clear").onclick = () => selectAndList([...state.selected], false);
byId("compare").onclick = () =>
  (location.hash = `compare-${[...state.selected].map(keyOf).join(",")}`);
byId("group-choice").hidden = data.groups.length < 2;
data.groups.forEach(({ assumptions }) =>
  add(byId("group"), "option", assumptions, { value: assumptions }),
);
byId("group").onchange = () => {
  state.group = byId("group").value;
  fillPlots();
  panels[0].frame(true);
};
let tableWidth = innerWidth;
addEventListener("resize", () => {
  if (tableWidth !== innerWidth) drawTable();
  tableWidth = innerWidth;
});

setUpTable();
drawLegend(panels);
select([], true);
followAddress();
