"""report.html, opened from disk in headless Chromium with no network."""

import math
import re
import shlex
import shutil
from dataclasses import replace

import pandas as pd
import pytest

import frodosim
from frodosim.costs import estimate
from frodosim.explorer.report.page import render_page

sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect
pytestmark = [
    pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH"),
    pytest.mark.xdist_group("sweep_page"),
]

MARKUP = "<b>x</b> </script><img src=x onerror=alert(1)> {{ 7 * 7 }} =1+1"
FORMULA = "lut if assumptions != '<i>$$x$$' else 0"
LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 844}
PATIENCE_MS = 120_000  # a busy machine is no failure
SPEC = {
    "description": MARKUP,
    "base": frodosim.load_design("dls26-t16", {"shake.absorb": "blocking"}),
    "parameter_sets": ["FrodoKEM-640-SHAKE"],
    "operations": ["encaps"],
    "constraints": ["matrix.lanes < 128 or assumptions == '</script><i>'"],
    "objectives": ["time_ms", FORMULA],
    "axes": {"matrix.lanes": [8, 16, 64, 128], "shake.unroll": [1, 2, 5], "aes.cores": [1, 2]},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("page")


@pytest.fixture(scope="module")
def found(folder):
    return frodosim.explore(SPEC, out=folder, jobs=1)


@pytest.fixture(scope="module")
def designs(found):
    return found.designs.set_index("design")


@pytest.fixture(scope="module")
def opened(found, folder):
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu", "--disable-quic"]
        )
        clipboard = ["clipboard-read", "clipboard-write"]
        page, trouble = browser.new_page(offline=True, viewport=LAPTOP, permissions=clipboard), []
        page.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        for event in ("pageerror", "dialog"):
            page.on(event, lambda what: trouble.append(str(what)))
        page.on("console", lambda said: said.type in ("log", "info") or trouble.append(said.text))
        page.on("request", lambda ask: ask.is_navigation_request() or trouble.append(ask.url))
        yield page, trouble
        browser.close()


@pytest.fixture
def page(opened, folder):
    """The one page, as it was when it opened. Loading it again for each test would be slow."""
    page, trouble = opened
    if not page.url.startswith((folder / "report.html").as_uri()):
        load(page, folder / "report.html")
    page.evaluate("""() => {
        byId("close").click();
        byId("filter").value = byId("show").value = "";
        byId("clear").click();
        Object.assign(table, { sortBy: null, chosen: null });
        applyFilter();
        panels[1].frame(false);
        scrollTo(0, 0);
    }""")
    yield page
    seen, trouble[:] = list(trouble), []
    assert seen == []


def load(page, path, address=""):
    page.goto("about:blank")
    page.goto(path.as_uri() + address)
    drawn(page)


def drawn(page):
    page.evaluate("""async () => {
        await Promise.all(panels.map((panel) => panel.shown));
        await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    }""")


def points(page, panel=0):
    """Where each design in view is drawn, by its number."""
    page.locator(".canvas").nth(panel).scroll_into_view_if_needed()
    drawn(page)
    listed = page.evaluate(f"panels[{panel}].onScreen().map((p) => [keyOf(p.row), [p.x, p.y]])")
    return dict(listed)


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.wait_for_timeout(400)  # as a hand hesitates
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def around(place, pixels=9):
    return [(place[0] + step, place[1] + step) for step in (-pixels, pixels)]


def loneliest(at):
    """The design that is drawn furthest from any other."""

    def gap(design):
        return min(math.dist(at[design], place) for key, place in at.items() if key != design)

    return max(filter(str.isdigit, at), key=gap)


def listed(page, selector="tr"):
    rows = page.locator(f"#table tbody {selector}")
    return rows.evaluate_all("(rows) => rows.map((row) => row.dataset.design)")


def lines(page, selector):
    """A table's rows by their first cell."""
    rows = page.locator(f"{selector} tr")
    cells = rows.evaluate_all("(rows) => rows.map((row) => [...row.cells].map((c) => c.innerText))")
    return {first: rest for first, *rest in cells}


def number(text):
    return float(text.replace(",", ""))


def test_it_opens_with_the_recommendation_the_shortlist_and_the_knobs_that_matter(page, found):
    title = page.locator("h2").first
    assert title.inner_text().startswith(f"Recommended: design {found.recommended.winner + 1} ")
    for selector in ("#recommendation", "#knobs", "#shortlist table"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)
    shortlist = found.designs.query("shortlist")["design"].astype(str)
    assert set(lines(page, "#shortlist")) == {"design", *shortlist}
    assert list(lines(page, "#knobs"))[1:] == ["matrix.lanes", "shake.unroll", "aes.cores"]


def test_users_text_stays_text(page):
    assert page.inner_text("#description") == MARKUP
    page.click("#table [data-design='19']")
    expect(page.locator("#dialog")).to_contain_text("</script><i>")
    expect(page.locator("#dialog")).to_contain_text(FORMULA)
    assert page.locator("i, img, #description b").count() == 0


def test_a_click_opens_the_nearest_point_and_leaves_the_order_and_the_ticks(page):
    page.click("#table [data-column=time_ms] button")
    page.check("#table [data-design='2'] input")
    order, at = listed(page), points(page, 1)
    for design in ("1", "9", "15", "p3"):
        page.mouse.click(*at[design])
        expect(page.locator("#dialog")).to_be_visible()
        expect(page).to_have_url(re.compile(f"#design-{design}$"))
        page.keyboard.press("Escape")
        assert (listed(page), listed(page, ".selected")) == (order, ["2"])


def test_the_first_plot_opens_on_the_front(page, designs):
    page.locator(".front").first.click()
    at, box = points(page), page.locator(".canvas").first.bounding_box()
    xs, ys = zip(*(at[str(design)] for design in designs.query("pareto").index), strict=True)
    assert max(xs) - min(xs) > box["width"] / 2 and max(ys) - min(ys) > box["height"] / 2


def test_a_plot_zooms_and_shows_all_again(page):
    page.check("[value=zoom]")
    before = points(page, 1)
    drag(page, *around(before[loneliest(before)], 4))
    assert set(points(page, 1)) == {loneliest(before)}
    expect(page.locator("#dialog")).to_be_hidden()
    page.locator("button.all").nth(1).click()
    assert points(page, 1).keys() == before.keys()


def test_a_plot_and_the_table_share_a_selection(page):
    page.check("[value=select]")
    page.check("#table [data-design='2'] input")
    at = points(page, 1)
    drag(page, *around(at[loneliest(at)], 4))
    assert set(listed(page, ".selected")) == {"2", loneliest(at)}
    ringed = page.evaluate("panels.map((panel) => panel.sources.selected.data.x.length)")
    assert ringed == [2, 2]
    page.select_option("#show", "selected")
    assert set(listed(page)) == {"2", loneliest(at)}


def test_a_plot_takes_any_column_on_either_axis(page, designs):
    x, y = (page.locator(f"select.{axis}").first for axis in "xy")
    offered = set(designs.columns) - {"description"} | {"design"}
    assert set(x.locator("option").all_inner_texts()) == offered
    assert set(y.locator("option").all_inner_texts()) == offered
    x.select_option("bottleneck")
    y.select_option("dsp")
    at = pd.DataFrame(points(page), index=["x", "y"]).T.filter(regex=r"^\d", axis=0)
    at = at.set_index(at.index.astype(int)).join(designs)
    assert len(at) == 16 and at.groupby("bottleneck")["x"].nunique().tolist() == [1, 1]
    assert at["y"].rank().tolist() == at["dsp"].rank(ascending=False).tolist()
    assert page.locator(".bk-Figure").count() == 2
    x.select_option(FORMULA)
    y.select_option("time_ms")


@pytest.mark.parametrize("key", ["13", "p3"])
def test_a_design_shows_its_stalls_blocks_ranges_and_toml(page, found, key, tmp_path):
    row, design = found.designs.iloc[12], found.design(12)
    if key == "p3":
        row, design = found.published.iloc[2], frodosim.load_design("dls26-t64")
    page.click(f"a[href='#design-{key}'] >> nth=-1")
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    (tmp_path / "copied.toml").write_text(page.evaluate("navigator.clipboard.readText()"))
    assert frodosim.load_design(tmp_path / "copied.toml") == design

    stalls, area, _, energy = (lines(page, f".breakdowns > :nth-child({n})") for n in (1, 2, 3, 4))
    assert number(stalls["row_wait"][0]) == row["stall_row_wait"]
    for block in estimate(design, "zynq-ultrascale").blocks:
        shown = number(area.get(block.name, "0")[0])
        rates = {"lut": 1, "dsp": 400, "bram": 800, "io_bram": 800}
        size = sum(rate * block.area.get(name, 0) for name, rate in rates.items())
        assert shown == pytest.approx(size, rel=1e-3)
    total = sum(number(amount) for amount, _ in energy.values())
    assert total == pytest.approx(row["energy_uj"], rel=2e-3)
    ends = [number(end) for end in lines(page, "#ranges")["energy (µJ)"][1].split(" to ")]
    spread = row["energy_uj"] * row["energy_error"]
    assert ends == pytest.approx([row["energy_uj"] - spread, row["energy_uj"] + spread], rel=1e-3)


def test_designs_stand_side_by_side_with_their_differences_and_ratios(page, designs):
    expect(page.locator("#compare")).to_be_disabled()
    for design in (1, 7, 9):
        page.check(f"#table [data-design='{design}'] input")
    page.click("#compare")
    expect(page.locator("#side-by-side")).to_be_visible()
    assert lines(page, "#side-by-side tbody:nth-of-type(1)") == {
        "Knobs that differ": [],
        "matrix.lanes": ["8", "16", "16"],
        "shake.unroll": ["1", "1", "2"],
    }
    ratios = [cell.partition("×")[2] for cell in lines(page, "#side-by-side")["time (ms)"][1:]]
    assert ratios == [f"{designs['time_ms'][d] / designs['time_ms'][1]:.2f}" for d in (7, 9)]


@pytest.mark.parametrize(
    ("terms", "query"),
    [
        ("lut<50k", "lut < 50000"),
        ("lut < 50 000", "lut < 50000"),
        ("lut<50 k, 7", "lut < 50000 and design == 7"),
        ("time_ms < 1.1 ms pareto", "time_ms < 1.1 and pareto"),
        ("dsp<20", "dsp < 20"),
        ("time_ms<1,1", "time_ms < 1.1"),
        ("LUT >= 30,000, lanes ≠ 64", "lut >= 30000 and `matrix.lanes` != 64"),
        ("utilization>90% and not pareto", "utilization > 0.9 and not pareto"),
        ("bottleneck=row_wait fits=yes", "bottleneck == 'row_wait' and fits"),
        ("invalid", "status == 'invalid'"),
        (f"{FORMULA} < 30k", "lut < 30000"),
    ],
)
def test_the_filter_works_on_any_column_and_in_the_plots(page, designs, terms, query):
    page.fill("#filter", terms)
    wanted = designs.query(query)
    assert 0 < len(wanted) < len(designs)
    assert set(map(int, listed(page))) == set(wanted.index)
    plotted = page.evaluate("panels[1].rows.filter((row) => !isPublished(row)).map(keyOf)")
    assert set(map(int, plotted)) == set(wanted.query("status != 'invalid'").index)


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ("luts<5", "Did you mean lut"),
        ("lut<5x", "“5x” is not a number"),
        ("lut < 50 00", "follows a number"),
        ("lut<", "needs a value"),
        ("lut<1,2,3", "is not a number"),
        ("1<lut<5", "no column “1”"),
        ("bottleneck=rows", "They have multiplier, row_wait"),
        ("bottleneck>3", "not a number"),
        ("lut<5 or dsp<5", "no “or”"),
        ("nothing", "no design's text has it"),
    ],
)
def test_a_filter_that_is_not_understood_says_so(page, terms, cause):
    page.fill("#filter", terms)
    said = page.inner_text("#reading")
    assert "not understood, and is not applied" in said and cause in said
    assert page.inner_text("#count") == "24 of 24 designs"


def test_the_table_opens_with_the_best_and_sorts_numbers_as_numbers(page, found, designs):
    assert listed(page)[0] == str(found.recommended.winner + 1)
    for wanted in ([8, 16, 64, 128], [128, 64, 16, 8]):
        page.click("#table [data-column='matrix.lanes'] button")
        assert [designs["matrix.lanes"][int(each)] for each in listed(page)[::6]] == wanted


def test_any_column_can_be_added_to_the_table(page, designs):
    page.click("#picker summary")
    page.check("#picker [value=dsp]")
    last = page.inner_text("#table [data-design='7'] td:last-child")
    assert number(last) == designs["dsp"][7]
    page.click("#picker summary")


def test_the_headings_stay_in_view(page):
    page.locator("#table tbody tr").nth(18).evaluate("(row) => row.scrollIntoView()")
    expect(page.locator("#table tbody tr").first).not_to_be_in_viewport()
    expect(page.locator("#table [data-column=time_ms]")).to_be_in_viewport(ratio=1)


def test_no_column_is_cut_off_on_a_laptop_and_the_page_fits_a_phone(page):
    overflow = "(all) => all.filter((each) => each.scrollWidth > each.clientWidth).length"
    assert page.locator("html, #rows, .scroll").evaluate_all(overflow) == 0
    page.set_viewport_size(PHONE)
    page.wait_for_function(f"() => ({overflow})([document.documentElement, byId('rows')]) === 0")
    page.click("#recommendation h2 a")
    expect(page.locator("#toml")).to_be_attached()
    assert page.locator("#dialog, #dialog-body").evaluate_all(overflow) == 0
    page.set_viewport_size(LAPTOP)
    expect(page.locator("#table [data-column=equivalent_lut]")).to_be_attached()


def test_back_stays_in_the_page(page):
    for design in (7, 9):
        page.evaluate(f"location.hash = 'design-{design}'")
        expect(page.locator("#dialog-title")).to_contain_text(f"Design {design} ")
    page.go_back()
    expect(page.locator("#dialog-title")).to_contain_text("Design 7 ")
    page.go_back()
    expect(page.locator("#dialog")).to_be_hidden()
    expect(page).to_have_url(re.compile(r"report\.html$"))


def test_a_link_to_a_design_opens_it(page, folder):
    load(page, folder / "report.html", "#design-5")
    assert page.inner_text("#dialog-title") == "Design 5 invalid"
    assert "shake.unroll" in page.inner_text("#dialog .warning")
    page.evaluate("location.hash = 'design-25'")
    expect(page.locator("#dialog-title")).to_have_text("No such design")


def test_every_link_in_a_panel_leads_on(page, found):
    page.click("#table [data-design='1'] a")
    page.click("#dialog a:text('Compare with the recommendation')")
    expect(page.locator("#dialog-title")).to_contain_text("Side by side")
    page.click("#side-by-side a >> nth=0")
    expect(page.locator("#dialog-title")).to_contain_text(f"Design {found.recommended.winner + 1} ")


def test_page_down_scrolls_the_panel_and_not_the_page(page):
    page.click("#recommendation h2 a")
    expect(page.locator("#dialog-body")).to_be_focused()
    for _ in range(6):
        page.keyboard.press("PageDown")
    page.wait_for_function("() => byId('dialog-body').scrollTop > 0")
    assert page.evaluate("scrollY") == 0


def test_a_filter_frames_the_designs_that_pass(page):
    page.fill("#filter", "lanes=8")
    for panel in (0, 1):
        assert {"1", "2", "3", "4"} <= points(page, panel).keys()
        assert "p3" not in points(page, panel)


def test_a_link_keeps_the_filter_and_the_order(page, folder):
    page.fill("#filter", "lanes>=64 & lut<1 000 000")
    page.click("#table [data-column=time_ms] button")
    rows = listed(page)
    page.click("nav a:text('Plots')")
    page.click(f"#table [data-design='{rows[0]}'] a")
    expect(page.locator("#toml")).to_be_visible()
    load(page, folder / "report.html", page.url.partition("report.html")[2])
    assert (listed(page), len(rows)) == (rows, 8)
    expect(page.locator("#dialog-title")).to_contain_text(f"Design {rows[0]} ")


def test_on_a_phone_a_swipe_scrolls_and_a_comparison_fits(page, folder):
    phone = page.context.browser.new_page(viewport=PHONE, has_touch=True, is_mobile=True)
    load(phone, folder / "report.html")
    before = points(phone)
    x, y = next(iter(before.values()))
    top, span = phone.evaluate("scrollY"), "panels[0].plot.y_range.end"
    end, touch = phone.evaluate(span), phone.context.new_cdp_session(phone)
    for kind, up in [("Start", 0), ("Move", 30), ("Move", 60), ("Move", 90), ("End", None)]:
        fingers = [] if up is None else [{"x": x - up / 4, "y": y - up}]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    phone.wait_for_function(f"() => scrollY > {top}")
    assert phone.evaluate(span) == end
    phone.evaluate("location.hash = 'compare-1,p3'")
    expect(phone.locator("#side-by-side")).to_be_visible()
    assert phone.locator("#dialog-body").evaluate("(body) => body.scrollWidth <= body.clientWidth")
    phone.close()


def test_each_count_of_a_mean_has_the_command_that_gives_it(page, cli, tmp_path, monkeypatch):
    axes = {"matrix.lanes": [16, 64], "sampler.lanes": [8, 16]}
    axes["supports.operations"] = [["keygen", "decaps"]]
    sets = ["FrodoKEM-640-AES", "FrodoKEM-976-AES"]
    spec = {"parameter_sets": sets, "operations": ["decaps", "keygen"], "axes": axes}
    frodosim.explore(spec, tmp_path, jobs=1)
    load(page, tmp_path / "report.html", "?filter=lanes%3D64#design-4")
    assert sorted(listed(page)) == ["3", "4"]
    assert {"mean cycles", "mean time (ms)"} <= lines(page, "#ranges").keys()
    monkeypatch.chdir(tmp_path)
    (tmp_path / "design.toml").write_text(page.inner_text("#toml"))
    counts = page.locator("#cycles label").all()
    assert len(counts) == 4
    for count in counts:
        count.click()
        ran = cli(*shlex.split(page.inner_text("#command"))[1:], "--json")
        assert ran.json["cycles"] == number(count.inner_text())


def test_the_keyboard_reaches_the_table_and_opens_a_design(page, found):
    page.focus("#drag input:checked")
    for _ in range(12):  # the controls of the plots, and none of their points
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.id") == "filter":
            break
    expect(page.locator("#filter")).to_be_focused()
    page.focus("#table thead th:last-child button")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#dialog-title")).to_contain_text("recommended")


def test_the_heat_map_shows_a_starved_multiplier(page):
    # A row of A takes about 205 cycles to make, and 320 or 80 to use.
    _, at_16, at_64, _ = map(float, lines(page, "#idle")["1"])
    assert at_16 < 5 and 55 < at_64 < 65


@pytest.mark.full
def test_a_sweep_with_no_answer_still_draws_its_designs(page, found, tmp_path):
    rejected = found.designs.assign(pareto=False, shortlist=False).replace({"ok": "rejected"})
    (tmp_path / "none.html").write_text(render_page(replace(found, designs=rejected, contests=[])))
    load(page, tmp_path / "none.html")
    assert "nearest miss" in page.locator("h2").first.inner_text()
    assert len(points(page)) == 16 + 3


@pytest.mark.full
def test_ten_thousand_designs_make_a_small_page_on_which_each_point_opens(page, tmp_path):
    axes = {"matrix.lanes": range(8, 258, 2), "shake.unroll": [1, 2, 3, 4, 6], "aes.cores": [1, 2]}
    axes |= {"matrix.adder_stages": [0, 1, 2, 3], "rows.buffers": [0, 2]}
    spec = {"parameter_sets": "FrodoKEM-640-AES", "operations": "keygen", "axes": axes}
    frodosim.explore(spec, tmp_path)
    assert (tmp_path / "report.html").stat().st_size < 15e6
    load(page, tmp_path / "report.html")
    assert page.inner_text("#count") == "10,000 of 10,000 designs"
    page.mouse.click(*points(page, 1)["1"])
    expect(page.locator("#toml")).to_contain_text("matrix.lanes = 8")
