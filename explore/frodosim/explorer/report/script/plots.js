// The two scatter plots. Bokeh draws and zooms; a click goes to the point nearest to it on screen.
const REACH_PIXELS = 12;
const MOST_WITH_RANGES = 12;
const MOST_LABELS = 8;

// Bokeh takes a pause of 0.3 s before a drag for a long press, and then ignores the drag.
Bokeh.require("core/ui_gestures").UIGestures.press_threshold = 3_600_000;

// From the bottom layer to the top. `symbol` stands for the marker in the legend.
const KINDS = [
  { name: "other assumptions", color: "#d9c2e0", size: 5, symbol: "●" },
  { name: "rejected", color: "#cfd4db", size: 6, symbol: "●" },
  { name: "does not fit", color: "#8a94a1", size: 7, marker: "x", symbol: "✕" },
  { name: "dominated", color: "#7f8b9b", size: 6, alpha: 0.7, symbol: "●" },
  { name: "on the front, but does not fit", color: "#0072b2", size: 9, marker: "x", symbol: "✕" },
  { name: "published", color: "#d55e00", size: 14, marker: "star", symbol: "★" },
  { name: "on the front", color: "#0072b2", size: 9, symbol: "●" },
  { name: "shortlist", color: "#009e73", size: 11, marker: "square", symbol: "■" },
  { name: "recommended", color: "#1c2430", size: 18, marker: "diamond", symbol: "◆" },
  { name: "best of its group", color: "#1c2430", size: 18, marker: "diamond", symbol: "◆" },
];
const layerNamed = new Map(KINDS.map((kind, layer) => [kind.name, layer]));

function layerOf(row) {
  const standing = standingOf(row);
  if (standing === "published" || standing === "rejected") return layerNamed.get(standing);
  if (standing === "invalid") return undefined;
  if (at("assumptions", row) !== state.group) return layerNamed.get("other assumptions");
  return layerNamed.get(
    standing === "does not fit" && at("pareto", row) ? "on the front, but does not fit" : standing,
  );
}

class Panel {
  constructor(element, [x, y], startsAtFront) {
    this.canvas = element.querySelector(".canvas");
    this.choices = ["x", "y"].map((axis) => element.querySelector(`select.${axis}`));
    this.choices.forEach((choice, axis) => {
      for (const name of columns.keys()) add(choice, "option", name, { value: name });
      choice.value = [x, y][axis];
      choice.onchange = () => this.build(false);
    });
    element.querySelector(".front").onclick = () => this.frame(true);
    element.querySelector(".all").onclick = () => this.frame(false);
    this.listen();
    this.build(startsAtFront);
  }

  build(atFront) {
    this.axes = this.choices.map((choice) => placesOf(choice.value));
    const [x, y] = this.axes;
    const plot = Bokeh.Plotting.figure({
      sizing_mode: "stretch_both",
      tools: [],
      toolbar_location: null,
      outline_line_color: null,
      min_border_right: 18,
      x_axis_type: x.isLog ? "log" : "linear",
      y_axis_type: y.isLog ? "log" : "linear",
      x_range: [1, 2],
      y_range: [1, 2],
      lod_threshold: null,
    });
    this.plot = plot;
    this.axes.forEach((axis, index) => {
      const [ruler, grid, range] = index
        ? [plot.yaxes[0], plot.ygrids[0], plot.y_range]
        : [plot.xaxes[0], plot.xgrids[0], plot.x_range];
      grid.setv({ axis: ruler, ticker: null });
      dress(ruler, range, axis);
    });
    const source = () =>
      new Bokeh.ColumnDataSource({ data: { x: [], y: [], x1: [], y1: [], text: [], below: [] } });
    const place = { x: { field: "x" }, y: { field: "y" } };
    this.sources = {
      steps: source(),
      ranges: source(),
      selected: source(),
      labels: source(),
      layers: KINDS.map(source),
    };
    plot.line({ ...place, source: this.sources.steps, line_color: "#0072b2", line_alpha: 0.6 });
    KINDS.forEach(({ color, size, marker = "circle", alpha = 1 }, layer) => {
      const outline =
        marker === "x"
          ? { line_color: color, line_width: 1.5 }
          : { line_color: size > 8 ? "white" : null };
      plot.scatter({
        ...place,
        source: this.sources.layers[layer],
        marker,
        size,
        fill_color: color,
        fill_alpha: alpha,
        ...outline,
      });
    });
    plot.segment({
      x0: place.x,
      y0: place.y,
      x1: { field: "x1" },
      y1: { field: "y1" },
      source: this.sources.ranges,
      line_color: "#c98a00",
      line_alpha: 0.5,
    });
    plot.scatter({
      ...place,
      source: this.sources.selected,
      size: 15,
      fill_color: null,
      line_color: "#c98a00",
      line_width: 2,
    });
    plot.text({
      ...place,
      text: { field: "text" },
      source: this.sources.labels,
      text_align: "center",
      y_offset: { field: "below" },
      text_font_size: "11px",
      text_color: "#1c2430",
      background_fill_color: "white",
      background_fill_alpha: 0.8,
    });

    this.tools = {
      zoom: new Bokeh.BoxZoomTool({ dimensions: "both" }),
      select: new Bokeh.BoxSelectTool({ renderers: [] }),
      pan: new Bokeh.PanTool(),
    };
    const wheel = new Bokeh.WheelZoomTool({ modifiers: { ctrl: true }, maintain_focus: false });
    plot.add_tools(...Object.values(this.tools), wheel);
    plot.toolbar.active_scroll = wheel;
    this.useTool();
    this.fill();
    this.frame(atFront);
    // One after another, so that a quick change of axis never leaves two plots in the panel.
    this.shown = Promise.resolve(this.shown).then(async () => {
      this.view?.remove();
      this.canvas.replaceChildren();
      this.view = await Bokeh.Plotting.show(plot, this.canvas);
      await this.view.ready;
    });
  }

  useTool() {
    this.plot.toolbar.active_drag = this.tools[dragMode()] ?? null;
  }

  points(rows) {
    const [x, y] = this.axes.map((axis) => rows.map((row) => axis.values[row]));
    return { x, y };
  }

  // Draws the designs that pass the filter, and the published ones always.
  fill() {
    const rows = new Set([...state.passing, ...ROWS.slice(data.count)]);
    const placed = (row) =>
      at("status", row) !== "invalid" &&
      this.axes.every((axis) => Number.isFinite(axis.values[row]));
    this.rows = [...rows].filter(placed);
    const layers = KINDS.map(() => []);
    this.rows.forEach((row) => layers[layerOf(row)].push(row));
    layers.forEach((members, layer) => (this.sources.layers[layer].data = this.points(members)));
    this.kinds = KINDS.filter((_, layer) => layers[layer].length);
    this.leaders = this.rows.filter((row) => layerOf(row) >= layerNamed.get("on the front"));

    const published = layers[layerNamed.get("published")];
    const named = [
      ...(published.length <= MOST_LABELS ? published : []),
      ...this.leaders.filter((row) => winners.has(row)),
    ];
    this.sources.labels.data = {
      ...this.points(named),
      text: named.map(nameOf),
      below: named.map((row) => (isPublished(row) ? -7 : 23)),
    };
    this.sources.steps.data = this.steps();
    this.mark();
  }

  // The staircase of the front, where the axes are its two objectives.
  steps() {
    const [x, y] = this.axes;
    const isFront =
      data.objectives.length === 2 &&
      x.column !== y.column &&
      this.axes.every((axis) => data.objectives.includes(axis.column.name));
    const front = isFront ? this.leaders.filter((row) => at("pareto", row)) : [];
    front.sort((a, b) => (x.values[a] - x.values[b]) * (x.column.maximise ? -1 : 1));
    return {
      x: front.flatMap((row) => [x.values[row], x.values[row]]).slice(1),
      y: front.flatMap((row) => [y.values[row], y.values[row]]).slice(0, -1),
    };
  }

  // Rings the selected designs, and gives a few their ranges of error.
  mark() {
    const rows = this.rows.filter((row) => state.selected.has(row));
    this.sources.selected.data = this.points(rows);
    const bars = (rows.length <= MOST_WITH_RANGES ? rows : []).flatMap((row) => {
      const [x, y] = this.axes.map((axis) => axis.values[row]);
      const [across, up] = this.axes.map((axis) => Math.min(0.99, errorOf(axis.column.name, row)));
      return [
        [x * (1 - across), y, x * (1 + across), y],
        [x, y * (1 - up), x, y * (1 + up)],
      ];
    });
    this.sources.ranges.data = Object.fromEntries(
      ["x", "y", "x1", "y1"].map((name, index) => [name, bars.map((bar) => bar[index])]),
    );
  }

  frame(atFront) {
    const passing = new Set(state.passing); // a published design is drawn even if it does not pass
    const shown = this.rows.filter((row) => passing.has(row));
    const [rows, share] =
      atFront && this.leaders.length > 1
        ? [this.leaders, 0.2]
        : [shown.length ? shown : this.rows, 0.09];
    this.plot.x_range.setv(padded(this.axes[0], rows, share));
    this.plot.y_range.setv(padded(this.axes[1], rows, share));
  }

  // Each design in view, at its place in the window.
  onScreen() {
    if (this.view?.model !== this.plot) return [];
    const { x_scale, y_scale, bbox } = this.view.frame;
    const corner = this.view.canvas_view.el.getBoundingClientRect();
    return this.rows
      .map((row) => ({
        row,
        x: x_scale.compute(this.axes[0].values[row]),
        y: y_scale.compute(this.axes[1].values[row]),
      }))
      .filter(({ x, y }) => bbox.contains(x, y))
      .map(({ row, x, y }) => ({ row, x: x + corner.left, y: y + corner.top }));
  }

  // The nearest design and any at the very same place, with the one drawn on top first.
  nearest({ clientX, clientY }) {
    const near = this.onScreen()
      .map(({ row, x, y }) => ({ row, distance: Math.hypot(x - clientX, y - clientY) }))
      .filter(({ distance }) => distance <= REACH_PIXELS);
    const [least] = extent(near.map(({ distance }) => distance));
    return near
      .filter(({ distance }) => distance === least)
      .map(({ row }) => row)
      .sort((a, b) => layerOf(b) - layerOf(a));
  }

  listen() {
    let down = null;
    const on = (type, handle) => this.canvas.addEventListener(type, handle, true);
    on("pointerdown", (event) => (down = event.button === 0 ? event : null));
    on("pointerleave", () => (byId("tip").hidden = true));
    on("pointermove", (event) => this.tip(event.buttons ? [] : this.nearest(event), event));
    const moved = (up) =>
      !down || Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) > 4;
    on("pointerup", (up) => {
      if (!down || !moved(up) || dragMode() !== "select") return;
      const between = (value, side) => (value - down[side]) * (value - up[side]) <= 0;
      const inside = this.onScreen().filter(
        ({ x, y }) => between(x, "clientX") && between(y, "clientY"),
      );
      selectAndList(
        inside.map(({ row }) => row),
        true,
      );
    });
    on("click", (click) => {
      const rows = moved(click) ? [] : this.nearest(click);
      if (!rows.length) return;
      byId("tip").hidden = true;
      if (click.shiftKey) selectAndList(rows, !rows.every((row) => state.selected.has(row)));
      else openDesign(rows[0]);
    });
  }

  tip([row, ...others], { clientX, clientY }) {
    const tip = byId("tip");
    tip.hidden = row === undefined;
    if (tip.hidden) return;
    const names = new Set([...this.axes.map((axis) => axis.column.name), ...data.mainAxes]);
    const lines = [
      `${nameOf(row)}: ${standingOf(row)}`,
      ...[...names].map((name) => `${name} = ${text(at(name, row))}`),
    ];
    tip.textContent = [
      ...lines,
      ...(others.length ? [`${others.length} more at this point`] : []),
    ].join("\n");
    tip.style.left = `${Math.max(0, clientX + tip.offsetWidth + 30 < innerWidth ? clientX + 14 : clientX - 14 - tip.offsetWidth)}px`;
    tip.style.top = `${Math.min(clientY + 14, innerHeight - tip.offsetHeight)}px`;
  }
}

const dragMode = () => byId("drag").querySelector(":checked").value;

function drawLegend(panels) {
  byId("legend").replaceChildren();
  const kinds = [...KINDS]
    .reverse()
    .filter((kind) => panels.some((panel) => panel.kinds.includes(kind)));
  for (const { name, color, symbol } of [
    ...kinds,
    { name: "selected, with its range", color: "#c98a00", symbol: "○" },
  ]) {
    const item = add(byId("legend"), "li");
    add(item, "span", symbol).style.color = color;
    item.append(" ", name);
  }
}
