// A plot's axes: any column as places along one, the span to show, and the ticks.
const LOG_SPAN = 7; // an axis that spans a larger ratio is logarithmic
const ONE_TWO_FIVE = Array.from({ length: 75 }, (_, step) =>
  Number(`${"125"[step % 3]}e${Math.floor(step / 3) - 6}`),
);

// A column as places along an axis. Texts and flags stand at 0, 1, 2, … under their names.
function placesOf(name) {
  const column = columns.get(name);
  const drawn = ROWS.filter(
    (row) => at("status", row) !== "invalid" && column.values[row] !== null,
  );
  if (column.kind !== "number") {
    const labels = [...new Set(drawn.map((row) => column.values[row]))].sort(order);
    const place = new Map(labels.map((label, index) => [label, index]));
    return { column, labels, values: column.values.map((value) => place.get(value) ?? NaN) };
  }
  const [low, high] = extent(drawn.map((row) => column.values[row]));
  return {
    column,
    isLog: low > 0 && high / low > LOG_SPAN,
    values: column.values.map((value) => value ?? NaN),
  };
}

const extent = (values) =>
  values.reduce(
    ([low, high], each) => [Math.min(low, each), Math.max(high, each)],
    [Infinity, -Infinity],
  );

function padded(axis, rows, share) {
  const [there, back] = axis.isLog ? [Math.log, Math.exp] : [Number, Number];
  const [low, high] = rows.length ? extent(rows.map((row) => there(axis.values[row]))) : [0, 1];
  const least = axis.isLog ? 0.03 : 0.03 * Math.abs(high) || 1; // so that close neighbours show too
  const margin = axis.labels ? 0.5 : Math.max(share * (high - low), least);
  return { start: back(low - margin), end: back(high + margin) };
}

const plainLabel = (words) =>
  new Bokeh.PlainText({ text: words.length > 60 ? `${words.slice(0, 59)}…` : words });

function dress(ruler, range, { column, labels, isLog }) {
  ruler.setv({
    axis_label: plainLabel(column.title),
    axis_label_text_font_style: "normal",
    minor_tick_line_color: null,
    axis_line_color: "#aab3bf",
    major_tick_line_color: "#aab3bf",
  });
  ruler.formatter = new Bokeh.NumeralTickFormatter({ format: "0,0.[000000]" });
  if (isLog) {
    // Over a decade or two, Bokeh's own ticks are evenly spaced, which leaves the low end bare.
    const [own, steps] = [ruler.ticker, new Bokeh.FixedTicker({ ticks: ONE_TWO_FIVE })];
    range.change.connect(
      () =>
        (ruler.ticker = range.end > 6 * range.start && range.end < 500 * range.start ? steps : own),
    );
  }
  if (!labels) return;
  const every = Math.ceil(labels.length / 12);
  ruler.ticker = new Bokeh.FixedTicker({
    ticks: [...labels.keys()].filter((index) => index % every === 0),
  });
  ruler.major_label_overrides = new Map(
    labels.map((label, index) => [index, plainLabel(text(label).slice(0, 22))]),
  );
}
