// Several designs side by side: the knobs that differ, and the ratios of their figures.
const MOST_COMPARED = 10;

function drawComparison(body, wanted) {
  const rows = wanted.slice(0, MOST_COMPARED);
  byId("dialog-title").textContent = "Side by side ";
  const cut =
    wanted.length > rows.length ? `the first ${rows.length} of ${text(wanted.length)}; ` : "";
  add(byId("dialog-title"), "small", `${cut}ratios are to ${nameOf(rows[0])}`);
  if (new Set(rows.map((row) => at("assumptions", row))).size > 1) {
    add(
      body,
      "p",
      "These designs do not assume the same, so part of a difference in speed has no price.",
      { className: "warning" },
    );
  }
  const sheet = add(body, "table", "", { id: "side-by-side", className: "sheet" });
  const head = add(add(sheet, "thead"), "tr");
  add(head, "th");
  rows.forEach((row) => add(add(head, "th"), "a", nameOf(row), { href: `#design-${keyOf(row)}` }));
  const section = (title) => {
    const part = add(sheet, "tbody");
    add(add(part, "tr"), "th", capital(title), { className: "words", colSpan: rows.length + 1 });
    return part;
  };
  const addWords = (part, name, values) => {
    const [, ...cells] = addRow(part, name, ...values);
    cells.forEach((cell, place) => cell.classList.toggle("differs", values[place] !== values[0]));
    cells
      .filter((cell) => cell.textContent.length > 20)
      .forEach((cell) => cell.classList.add("wide"));
  };
  // `sign` is 1 where less is better, -1 where more is, and 0 where neither.
  const addRatios = (part, name, values, sign) => {
    const [, ...cells] = addRow(part, name, ...values.map(text));
    values.forEach((value, place) => {
      if (!place) return;
      const ratio = value !== null && values[0] > 0 ? value / values[0] : null;
      const verdict =
        ratio === null || Math.abs(ratio - 1) < 0.005 || !sign
          ? ""
          : sign * (ratio - 1) < 0
            ? "better"
            : "worse";
      add(cells[place], "span", ratio === null ? "" : `×${ratio.toFixed(2)}`, {
        className: `ratio ${verdict}`,
      });
    });
  };

  const knobs = rows.map(knobsOf);
  const differing = section("knobs that differ");
  for (const name of data.knobs.order.filter((each) =>
    knobs.some((own) => own[each] !== knobs[0][each]),
  )) {
    addWords(
      differing,
      name,
      knobs.map((own) => own[name].replaceAll('"', "")),
    );
  }
  const totals = section("figures");
  addWords(totals, "standing", rows.map(standingOf));
  addWords(
    totals,
    "bottleneck",
    rows.map((row) => at("bottleneck", row)),
  );
  for (const name of figures) {
    addRatios(
      totals,
      columns.get(name).title,
      rows.map((row) => at(name, row)),
      columns.get(name).maximise ? -1 : 1,
    );
  }
  for (const { title, blocks } of breakdowns) {
    const part = section(title);
    const present = blocks.filter((block) => rows.some((row) => block.amount(row) > 0));
    present.forEach((block) => addRatios(part, block.name, rows.map(block.amount), 0));
  }
}
