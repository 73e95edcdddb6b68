// Keeps the filter, the order and the open panel in the address, so that links and Back work.
const openDesign = (row) => (location.hash = `design-${keyOf(row)}`);

// As in ?filter=lut<50k&show=pareto&sort=-time_ms, which a link within the page leaves alone.
function writeView() {
  const sort = table.sortBy ? `${table.descending ? "-" : ""}${table.sortBy}` : "";
  const view = { filter: byId("filter").value, show: byId("show").value, sort };
  const address = new URL(location.href);
  for (const [key, value] of Object.entries(view)) {
    if (value) address.searchParams.set(key, value);
    else address.searchParams.delete(key);
  }
  if (address.href !== location.href) history.replaceState(null, "", address);
  state.search = location.search;
}

function readView() {
  const view = new URLSearchParams(location.search);
  const [, minus, sort] = (view.get("sort") ?? "").match(/^(-?)(.*)$/s);
  byId("filter").value = view.get("filter") ?? "";
  byId("show").value = view.get("show") ?? "";
  if (byId("show").selectedIndex < 0) byId("show").value = "";
  Object.assign(table, { sortBy: columns.has(sort) ? sort : null, descending: Boolean(minus) });
  applyFilter();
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
  body.focus(); // so that the keys scroll it
  body.scrollTo(0, 0);
}

function followAddress() {
  const follow = () => {
    if (location.search !== state.search) readView();
    route();
  };
  const close = () => {
    history.pushState(null, "", location.href.split("#")[0]);
    dialog.close();
  };
  byId("close").addEventListener("click", close);
  dialog.addEventListener("cancel", close);
  dialog.addEventListener("click", (event) => event.target === dialog && close());
  addEventListener("popstate", follow);
  follow();
}
