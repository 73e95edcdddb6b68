// One design in full, or several side by side. The address says which, so links and Back work.
const dialog = byId("dialog");
const figures = [...new Set([...data.headline, ...columns.keys()])].filter(
  (name) => columns.get(name).label,
);

const openDesign = (row) => (location.hash = `design-${keyOf(row)}`);

// Where a design's cycles, area and energy go: each a title, and its parts' amounts by row.
const breakdowns = [
  {
    title: "cycles, and stalls by reason",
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
  add(
    add(parent, "p", "Saved as design.toml, it runs with ", { className: "quiet" }),
    "code",
    byId("dialog-body").dataset.command,
  );
}

function drawDesign(body, row) {
  const title = byId("dialog-title");
  title.textContent = `${isPublished(row) ? nameOf(row) : capital(nameOf(row))} `;
  add(title, "small", standingOf(row));
  const chips = add(body, "ul", "", { className: "chips" });
  for (const name of data.axes) add(add(chips, "li", `${name} `), "b", String(at(name, row)));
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
  drawToml(add(halves, "div"), row);
  if (isValid) drawRanges(add(halves, "div"), row);
}

// Shows what the address names: #design-12, #design-p1 for a published one, or #compare-12,13.
function route() {
  const [, view, listed] =
    location.hash.replace(/%2C/gi, ",").match(/^#(design|compare)-(.+)$/) ?? [];
  if (!view) return dialog.close();
  const keys = [...new Set(listed.split(","))];
  const missing = keys.find((key) => !rowOf.has(key));
  const body = byId("dialog-body");
  body.replaceChildren();
  if (missing !== undefined) {
    byId("dialog-title").textContent = "No such design";
    add(body, "p", `This page has no design “${missing}”. The link may be to another sweep.`);
  } else if (keys.length === 1) drawDesign(body, rowOf.get(keys[0]));
  else
    drawComparison(
      body,
      keys.map((key) => rowOf.get(key)),
    );
  if (!dialog.open) dialog.showModal();
  byId("close").focus();
  body.scrollTo(0, 0);
}

function setUpDialog() {
  const close = () => {
    history.pushState(null, "", location.href.split("#")[0]);
    dialog.close();
  };
  byId("close").onclick = dialog.oncancel = close;
  dialog.onclick = (event) => event.target === dialog && close();
  addEventListener("hashchange", route);
  route();
}
