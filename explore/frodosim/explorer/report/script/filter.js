// Reads the filter: comparisons such as lut<50k, yes-or-no columns such as "not fits", and words.
class NotUnderstood extends Error {}

const SIGNS = { "≤": "<=", "≥": ">=", "≠": "!=", "<>": "!=", "==": "=", "=<": "<=", "=>": ">=" };
const SCALES = { "": 0, k: 3, K: 3, M: 6, G: 9, "%": -2 };
const TRUTHS = new Map(
  Object.entries({ yes: true, true: true, 1: true, no: false, false: false, 0: false }),
);

// The name of a formula's column has spaces and signs in it, so such names are tried first.
const formulaNames = [...columns.keys()]
  .filter((name) => !/^[\w.]+$/.test(name))
  .sort((a, b) => b.length - a.length)
  .map((name) =>
    [...name.replace(/\s/g, "")].map((each) => each.replace(/\W/, "\\$&")).join("\\s*"),
  );
// 50 000 and 50 k are each one value, though a space otherwise starts the next term.
const SPACED = "[+-]?(?:\\d{1,3}(?:\\s\\d{3})+|[\\d.,]*\\d)(?:[.,]\\d+)?(?:\\s*[kMG%])?";
const TERM = new RegExp(
  `(not\\s+|!)?(${[...formulaNames, '"[^"]*"', "[^\\s<>=!≤≥≠,;]+"].join("|")})` +
    `(?:\\s*(<=|>=|!=|<>|==|=<|=>|[<>=≤≥≠])\\s*("[^"]*"|'[^']*'|${SPACED}|[^\\s;]*[^\\s,;])?)?` +
    "(?:[\\s,;]+(?:(?:and|&&?)\\s+)?|$)",
  "iy",
);

function findColumn(written) {
  const wanted = written.toLowerCase().replace(/\s/g, "");
  const named = (test) =>
    [...columns.values()].filter(({ name }) => test(name.toLowerCase().replace(/\s/g, "")));
  const [exact] = named((name) => name === wanted);
  const found = exact
    ? [exact]
    : named((name) => /^[\w.]+$/.test(name) && name.endsWith(`.${wanted}`));
  if (found.length === 1) return found[0];
  if (wanted === "lanes" && columns.has("matrix.lanes")) return columns.get("matrix.lanes");
  if (found.length)
    throw new NotUnderstood(`“${written}” may be ${found.map(({ name }) => name).join(" or ")}.`);
  const near = named((name) => name.includes(wanted) || wanted.includes(name));
  const hint = near.length
    ? `Did you mean ${near
        .slice(0, 4)
        .map(({ name }) => name)
        .join(" or ")}?`
    : "“Choose columns” lists them.";
  throw new NotUnderstood(`There is no column “${written}”. ${hint}`);
}

// 60,000 and 60 000 have a thousands separator, and 0,6 a decimal comma.
function readNumber(written) {
  const joined = written.replace(/\s|(?<=\d)['’_](?=\d{3})/g, "");
  const [, digits, scale] = joined.match(/^([+-]?[\d.,]+(?:[eE][+-]?\d+)?)([kKMG%]?)$/) ?? [];
  if (!digits) return NaN;
  const grouped = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(digits);
  const plain = Number(grouped ? digits.replaceAll(",", "") : digits.replace(",", "."));
  return Number((plain * 10 ** SCALES[scale]).toPrecision(15));
}

function comparison(column, sign, written) {
  const word = written.replace(/^["']|["']$/g, "").toLowerCase();
  let wanted = column.kind === "flag" ? TRUTHS.get(word) : readNumber(written);
  const { hasNumbers } = column;
  const ordered = sign !== "=" && sign !== "!=";
  if (ordered && !hasNumbers)
    throw new NotUnderstood(`${column.name} is not a number. Use = or !=.`);
  if (column.kind === "text" && !ordered && !(hasNumbers && Number.isFinite(wanted))) {
    const known = [...new Set(column.levels)].filter((value) => value !== "");
    wanted = known.find((value) => String(value).toLowerCase() === word);
    if (wanted === undefined)
      throw new NotUnderstood(
        `No design has ${column.name} = ${written}. They have ${known.slice(0, 6).join(", ") || "none"}.`,
      );
  }
  if (wanted === undefined)
    throw new NotUnderstood(`${column.name} is yes or no, not “${written}”.`);
  if (Number.isNaN(wanted))
    throw new NotUnderstood(`“${written}” is not a number, such as 0.6, 50k or 60,000.`);
  // A value is also equal to what the table shows of it.
  const equal = (value) =>
    value === wanted || (typeof value === "number" && readNumber(text(value)) === wanted);
  const holds = {
    "=": equal,
    "!=": (value) => !equal(value),
    "<": (value) => value < wanted,
    "<=": (value) => value <= wanted,
    ">": (value) => value > wanted,
    ">=": (value) => value >= wanted,
  }[sign];
  const shown =
    typeof wanted === "number"
      ? wanted.toLocaleString("en-US", { maximumSignificantDigits: 15 })
      : text(wanted);
  return {
    reading: `${column.name} ${sign} ${shown}`,
    test: (row) => column.values[row] !== null && holds(column.values[row]),
  };
}

function search(written) {
  const word = written.replace(/^"|"$/g, "").toLowerCase();
  const named = [...columns.values()].find(
    ({ name }) => name === word || name.endsWith(`.${word}`),
  );
  if (named?.kind === "flag") return comparison(named, "=", "yes");
  if (named)
    throw new NotUnderstood(
      `Compare ${named.name} with something, as in ${named.name}=${named.levels[0] ?? 1}.`,
    );
  if (word === "or") throw new NotUnderstood("There is no “or”: every term must hold.");
  if (/^\d+$/.test(word)) return comparison(columns.get("design"), "=", word);
  const has = (value) => typeof value === "string" && value.toLowerCase().includes(word);
  const holding = [...columns.values()].filter((column) => column.levels.some(has));
  if (!holding.length)
    throw new NotUnderstood(`“${written}” is no comparison, and no design's text has it.`);
  return {
    reading: `a text has “${word}”`,
    test: (row) => holding.some((column) => has(column.values[row])),
  };
}

// Its terms, each with a test of a row and with how it was read. Throws NotUnderstood.
function readFilter(written) {
  const line = written.trim();
  const terms = [];
  let compared = null; // the column of the term before, if only a space came between
  for (TERM.lastIndex = 0; TERM.lastIndex < line.length;) {
    const rest = line.slice(TERM.lastIndex);
    const [whole, not, name, sign, value] = TERM.exec(line) ?? [];
    if (!name) throw new NotUnderstood(`“${rest}” is not a comparison, such as time_ms<0.6.`);
    if (sign && !value) throw new NotUnderstood(`${name} ${sign} needs a value.`);
    if (compared?.hasNumbers && !sign && /^\d/.test(name))
      throw new NotUnderstood(`“${name}” follows a number. Write 50 000, or design=${name}.`);
    const isUnit = !sign && name.toLowerCase() === compared?.unit?.toLowerCase();
    const column = sign ? findColumn(name) : null;
    compared = whole.trim().endsWith(value) ? column : null;
    if (isUnit) continue;
    const term = sign ? comparison(column, SIGNS[sign] ?? sign, value) : search(name);
    terms.push(not ? { reading: `not (${term.reading})`, test: (row) => !term.test(row) } : term);
  }
  return terms;
}
