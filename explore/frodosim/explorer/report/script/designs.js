// The designs by column, what is selected, and how values read. A row is an index into each column.
const data = JSON.parse(document.getElementById("data").textContent);
const ROWS = Array.from({ length: data.count + data.published.length }, (_, row) => row);
const isPublished = (row) => row >= data.count;

function unpack(column) {
  const { values, codes } = column;
  const known = values.filter((value) => value !== null);
  const all = (type) => known.length > 0 && known.every((value) => typeof value === type);
  column.kind = all("number") ? "number" : all("boolean") ? "flag" : "text";
  column.levels = known;
  column.hasNumbers = known.some((value) => typeof value === "number"); // as a knob beside "auto"
  if (codes) column.values = ROWS.map((row) => values[codes[row] ?? 0]);
  column.title = column.unit ? `${column.label} (${column.unit})` : (column.label ?? column.name);
  return column;
}

const columns = new Map(data.columns.map((column) => [column.name, unpack(column)]));
data.parts.forEach((part) => part.blocks.forEach(unpack));
[...data.workload, ...data.knobs.axes].forEach(unpack);
const isMean = data.workload.length > 1;
const at = (name, row) => columns.get(name).values[row];
const keyOf = (row) => (isPublished(row) ? `p${row - data.count + 1}` : String(at("design", row)));
const nameOf = (row) => data.published[row - data.count] ?? `design ${keyOf(row)}`;
const rowOf = new Map(ROWS.map((row) => [keyOf(row), row]));
const winners = new Set(data.groups.map((group) => rowOf.get(String(group.winner))));
const recommended = rowOf.get(String(data.groups[0]?.winner));

// What the plots and the table share.
const state = {
  passing: ROWS,
  selected: new Set(),
  group: data.groups[0]?.assumptions,
  search: "", // the part of the address that is on show
};

const byId = (id) => document.getElementById(id);

// Text is only ever set as text, so nothing that a user wrote can become markup.
function add(parent, tag, content = "", properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  if (content !== "") made.textContent = content;
  return parent.appendChild(made);
}

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const FOUR_FIGURES = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 4 });

function text(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return value ?? "";
  return (Math.abs(value) >= 1000 ? WHOLE : FOUR_FIGURES).format(value);
}

const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
const errorOf = (name, row) => (columns.get(name).error ? at(columns.get(name).error, row) : 0);

// Flags, then numbers, then texts.
function order(a, b) {
  if (typeof a !== typeof b) return typeof a < typeof b ? -1 : 1;
  return a < b ? -1 : Number(a > b);
}

// Every knob of a design, spelled as in TOML.
function knobsOf(row) {
  if (isPublished(row)) return data.knobs.published[row - data.count];
  const own = data.knobs.axes.map(({ name, values }) => [name, values[row]]);
  return { ...data.knobs.base, ...Object.fromEntries(own) };
}

function tomlOf(row) {
  const knobs = knobsOf(row);
  const set = data.knobs.order.filter(
    (name) => knobs[name] !== data.knobs.defaults[name] || data.axes.includes(name),
  );
  return ['extends = "dls26-t16"', ...set.map((name) => `${name} = ${knobs[name]}`), ""].join("\n");
}

// The words for where a design stands.
function standingOf(row) {
  if (isPublished(row)) return "published";
  if (at("status", row) !== "ok") return at("status", row);
  if (!at("fits", row)) return "does not fit";
  if (winners.has(row)) return row === recommended ? "recommended" : "best of its group";
  return at("shortlist", row) ? "shortlist" : at("pareto", row) ? "on the front" : "dominated";
}
