// One design in full, or several side by side. address.js says which.
const dialog = byId("dialog");
const figures = [...new Set([...data.headline, ...columns.keys()])].filter(
  (name) => columns.get(name).label,
);

// Where a design's cycles, area and energy go: each a title, and its parts' amounts by row.
const breakdowns = [
  {
    title: `${isMean ? "mean " : ""}cycles and stalls`,
    blocks: [
      {
        name: "multiplying",
        about: "the multiplier works",
        amount: (row) => at("cycles", row) * at("utilization", row),
      },
      ...Object.entries(data.stalls).map(([name, about]) => ({
        name,
        about,
        amount: (row) => at(`stall_${name}`, row),
      })),
    ],
  },
  ...data.parts.map(({ title, blocks }) => ({
    title,
    blocks: blocks.map(({ name, values }) => ({ name, about: "", amount: (row) => values[row] })),
  })),
];
const capital = (words) => words[0].toUpperCase() + words.slice(1);

function addRow(parent, name, ...cells) {
  const line = add(parent, "tr");
  add(line, "td", name, { className: "words" });
  return [line, ...cells.map((cell) => add(line, "td", cell))];
}

function drawBreakdown(parent, { title, blocks }, row) {
  const parts = blocks
    .filter((block) => block.amount(row) > 0)
    .sort((a, b) => b.amount(row) - a.amount(row));
  const total = parts.reduce((sum, block) => sum + block.amount(row), 0);
  const holder = add(parent, "div");
  add(holder, "h3", capital(title));
  const list = add(holder, "table");
  for (const { name, about, amount } of parts) {
    const [line, , last] = addRow(list, name, text(amount(row)), "");
    line.title = about;
    const meter = add(last, "span", "", { className: "meter" });
    add(add(meter, "span", "", { className: "track" }), "span").style.width =
      `${(100 * amount(row)) / total}%`;
    meter.append(percent(amount(row) / total));
  }
}

function drawRanges(parent, row) {
  add(parent, "h3", "Figures and their ranges");
  const list = add(add(parent, "div", "", { className: "scroll" }), "table", "", {
    id: "ranges",
    className: "sheet",
  });
  for (const name of figures.filter((each) => at(each, row) !== null)) {
    const [value, error] = [at(name, row), errorOf(name, row)];
    const ends = [value * (1 - error), value * (1 + error)].sort(order).map(text).join(" to ");
    const [line, , range] = addRow(list, columns.get(name).title, text(value), error ? ends : "");
    line.firstChild.style.whiteSpace = "normal";
    range.className = "quiet";
  }
}

function drawToml(parent, row) {
  add(parent, "h3", "Design file");
  const toml = add(parent, "pre", tomlOf(row), { id: "toml" });
  const copy = add(parent, "button", "Copy TOML", { id: "copy" });
  copy.onclick = async () => {
    getSelection().selectAllChildren(toml);
    try {
      await navigator.clipboard.writeText(toml.textContent);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Selected: press Ctrl-C";
    }
  };
}

// The cycles by set and operation, and the command that gives the one that is chosen.
function drawCycles(parent, row) {
  add(parent, "h3", "Cycles by set and operation");
  const sheet = add(parent, "table", "", { id: "cycles", className: "sheet" });
  const head = add(sheet, "tr");
  for (const name of ["", ...new Set(data.workload.map(({ operation }) => operation))])
    add(head, "th", name);
  const said = add(parent, "p", "", { id: "gives", className: "quiet" });
  const command = add(parent, "pre", "", { id: "command" });
  for (const set of new Set(data.workload.map((point) => point.set))) {
    const [line] = addRow(sheet, set);
    for (const point of data.workload.filter((each) => each.set === set)) {
      const cycles = text(point.values[row]);
      const label = add(add(line, "td"), "label", cycles);
      const choice = add(label, "input", "", { type: "radio", name: "point", hidden: !isMean });
      choice.onchange = () => {
        said.textContent = `With the file below as design.toml, this gives ${cycles} cycles:`;
        command.textContent = point.command;
      };
    }
  }
  sheet.querySelector("input").click();
}

function drawDesign(body, row) {
  const title = byId("dialog-title");
  title.textContent = `${isPublished(row) ? nameOf(row) : capital(nameOf(row))} `;
  add(title, "small", standingOf(row));
  const chips = add(body, "ul", "", { className: "chips" });
  for (const name of data.mainAxes) add(add(chips, "li", `${name} `), "b", String(at(name, row)));
  if (at("reason", row)) add(body, "p", at("reason", row), { className: "warning" });
  if (at("overflows", row)) add(body, "p", `It ${at("overflows", row)}.`, { className: "warning" });
  const isValid = at("status", row) !== "invalid";
  if (isValid) {
    const tiles = add(body, "dl", "", { className: "tiles" });
    for (const name of data.headline.filter((each) => at(each, row) !== null)) {
      const tile = add(tiles, "div");
      add(tile, "dt", columns.get(name).title);
      add(
        add(tile, "dd", `${text(at(name, row))} `),
        "span",
        errorOf(name, row) ? `± ${percent(errorOf(name, row))}` : "",
        { className: "range" },
      );
    }
    const bottleneck = at("bottleneck", row);
    const facts = add(
      body,
      "p",
      `Bottleneck: ${bottleneck}${data.stalls[bottleneck] ? ` (${data.stalls[bottleneck]})` : ""}. `,
    );
    if (!isPublished(row) && !isOut(row))
      facts.append(
        `It is the best of its group at ${percent(at("chance_best", row))} of plausible prices. `,
      );
    facts.append(
      `Its costs are ${at("cost_basis", row)}. The reference RTL ${at("buildable", row) ? "can" : "cannot"} build it. `,
    );
    if (recommended !== undefined && row !== recommended) {
      add(facts, "a", "Compare with the recommendation", {
        href: `#compare-${keyOf(recommended)},${keyOf(row)}`,
      });
    }
    add(add(body, "p", "Assumptions: ", { className: "quiet" }), "code", at("assumptions", row));
    const panels = add(body, "div", "", { className: "breakdowns" });
    breakdowns.forEach((breakdown) => drawBreakdown(panels, breakdown, row));
  }
  const halves = add(body, "div", "", { className: "halves" });
  const first = add(halves, "div");
  if (isValid) drawCycles(first, row);
  drawToml(first, row);
  if (isValid) drawRanges(add(halves, "div"), row);
}
