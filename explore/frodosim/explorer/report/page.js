// Sorts, filters and pages the report's table, and opens a design's TOML.
"use strict";

const PAGE_ROWS = 100;
const data = JSON.parse(document.getElementById("data").textContent);
const column = (name) => data.columns.indexOf(name);
const [DESIGN, STATUS, PARETO] = ["design", "status", "pareto"].map(column);
const [REASON, ASSUMPTIONS, OVERFLOWS] = [0, 1, 2].map((place) => data.columns.length + place);
const [filter, show, count, more, table] = ["filter", "show", "count", "more", "table"].map((id) =>
  document.getElementById(id),
);
const state = { by: column(data.sort), descending: data.descending, okFirst: true, limit: PAGE_ROWS, open: new Set() };

function element(parent, tag, content = "") {
  const made = parent.appendChild(document.createElement(tag));
  made.textContent = content;
  return made;
}

function text(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return value ?? "";
  const digits = Math.abs(value) >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 4 };
  return value.toLocaleString("en-US", digits);
}

// Designs are numbered from 1, with the last axis changing fastest.
function toml(design) {
  let rest = design - 1;
  const lines = [];
  for (const values of [...data.axes].reverse()) {
    lines.unshift(values[rest % values.length]);
    rest = Math.floor(rest / values.length);
  }
  return data.fixed + lines.join("");
}

// A test for one term: a comparison such as lut<=60000 or lanes=32, or else a word in any cell.
function matcher(term) {
  const [, name, sign, wanted] = term.match(/^([\w.]+)(<=|>=|!=|==?|<|>)(.+)$/) ?? [];
  const at = data.columns.findIndex((each) => each === name || each.endsWith("." + name));
  if (at < 0) return (row) => row.some((value) => String(value ?? "").toLowerCase().includes(term));
  const number = Number(wanted.replaceAll(",", ""));
  return (row) => {
    const value = row[at];
    const equal = value === number || [String(value), text(value)].some((each) => each.toLowerCase() === wanted);
    if (sign === "!=") return !equal;
    const ordered = typeof value === "number" && (sign[0] === "<" ? value < number : sign[0] === ">" && value > number);
    return ordered || (sign.includes("=") && equal);
  };
}

function compare(left, right) {
  const standing = (right[STATUS] === "ok") - (left[STATUS] === "ok");
  if (state.okFirst && standing) return standing;
  const [a, b] = [left[state.by], right[state.by]];
  if (a === null || b === null) return (a === null) - (b === null);
  const order = typeof a !== typeof b ? (typeof a < typeof b ? -1 : 1) : a < b ? -1 : +(a > b);
  return state.descending ? -order : order;
}

function drawRow(body, row) {
  const line = element(body, "tr");
  line.id = "design-" + row[DESIGN];
  line.className = `design ${row[STATUS]} ${row[PARETO] ? "front" : ""}`;
  line.tabIndex = 0;
  line.title = row[REASON];
  data.columns.forEach((_, at) => element(line, "td", text(row[at])));
  line.onclick = () => {
    if (!state.open.delete(row[DESIGN])) state.open.add(row[DESIGN]);
    draw();
    document.getElementById(line.id).focus({ preventScroll: true });
  };
  line.onkeydown = (event) => event.key === "Enter" && line.click();
  if (!state.open.has(row[DESIGN])) return;
  const details = element(body, "tr");
  details.className = "details";
  const cell = element(details, "td");
  cell.colSpan = data.columns.length;
  if (row[REASON]) element(cell, "p", row[REASON]).className = "caveat";
  if (row[OVERFLOWS]) element(cell, "p", `It ${row[OVERFLOWS]}.`).className = "caveat";
  if (row[ASSUMPTIONS]) element(cell, "p", `Assumes ${row[ASSUMPTIONS]}.`).className = "quiet";
  element(cell, "pre", toml(row[DESIGN]));
}

function draw() {
  const terms = filter.value.toLowerCase().replace(/\s*([<>!]?=+|[<>])\s*/g, "$1").split(/\s+/);
  const tests = terms.filter(Boolean).map(matcher);
  if (show.value) tests.push((row) => (show.value === "pareto" ? row[PARETO] : row[STATUS] === show.value));
  const rows = data.rows.filter((row) => tests.every((test) => test(row))).sort(compare);
  table.tBodies[0].replaceChildren();
  rows.slice(0, state.limit).forEach((row) => drawRow(table.tBodies[0], row));
  count.textContent = `${text(rows.length)} of ${text(data.rows.length)} designs`;
  more.hidden = rows.length <= state.limit;
  [...table.tHead.rows[0].cells].forEach((cell, at) =>
    cell.setAttribute("aria-sort", at !== state.by ? "none" : state.descending ? "descending" : "ascending"),
  );
}

function reveal(design) {
  filter.value = "design=" + design;
  show.value = "";
  state.open.add(design);
  draw();
  document.getElementById("designs").scrollIntoView();
}

const heading = element(table.tHead, "tr");
data.columns.forEach((name, at) => {
  const cell = element(heading, "th");
  element(cell, "button", name.replace(/[._]/, "$&\n"));
  cell.onclick = () => {
    state.descending = state.by === at && !state.descending;
    state.by = at;
    state.okFirst = false;
    draw();
  };
});
filter.oninput = show.onchange = () => {
  state.limit = PAGE_ROWS;
  draw();
};
more.onclick = () => {
  state.limit *= 4;
  draw();
};

const byNumber = new Map(data.rows.map((row) => [row[DESIGN], row]));
for (const link of document.querySelectorAll("a")) {
  const target = link.getAttribute("href") ?? link.getAttribute("xlink:href");
  const row = byNumber.get(Number(target.replace("#design-", "")));
  link.onclick = (event) => {
    event.preventDefault();
    if (row) reveal(row[DESIGN]);
  };
  if (row && link instanceof SVGElement) {
    const title = link.appendChild(document.createElementNS(link.namespaceURI, "title"));
    title.textContent = data.columns.map((name, at) => `${name}: ${text(row[at])}`).join("\n");
  }
}
draw();
