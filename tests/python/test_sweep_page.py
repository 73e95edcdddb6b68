"""report.html, used in headless Chromium with no network."""

import shutil

import pandas as pd
import pytest

import frodosim

sync_api = pytest.importorskip("playwright.sync_api")
pytestmark = [
    pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH"),
    pytest.mark.xdist_group("sweep_page"),
]

MARKUP = "<b>x</b> </script><img src=x onerror=alert(1)> {{ 7 * 7 }} =1+1"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("page")
    spec = {
        "description": MARKUP,
        "base": frodosim.load_design("dls26-t16", {"shake.absorb": "blocking"}),
        "parameter_sets": ["FrodoKEM-640-SHAKE"],
        "operations": ["encaps"],
        "constraints": ["lut <= 45000 or assumptions == '</script><b>'"],
        "axes": {"matrix.lanes": [8, 16, 64, 128], "shake.unroll": [1, 2, 5]},
    }
    frodosim.sweep(spec, out=out)
    return out


@pytest.fixture(scope="module")
def opened(folder):
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu", "--disable-quic"]
        )
        page, trouble = browser.new_page(offline=True), []
        for event in ("pageerror", "console", "dialog"):
            page.on(event, lambda what: trouble.append(what))
        page.on("request", lambda ask: ask.is_navigation_request() or trouble.append(ask.url))
        page.goto((folder / "report.html").as_uri())
        yield page, trouble
        browser.close()


@pytest.fixture
def page(opened):
    page, trouble = opened
    page.fill("#filter", "")
    page.select_option("#show", "")
    yield page
    assert trouble == []


def column(page, name):
    titles = [title.replace("\n", "") for title in page.locator("#table th").all_text_contents()]
    return page.locator(f"#table .design td:nth-child({titles.index(name) + 1})").all_inner_texts()


def test_the_table_opens_with_the_designs_that_are_ok(page):
    page.reload()
    statuses = column(page, "status")
    assert "rejected" in statuses
    assert statuses == sorted(statuses, key=lambda status: status != "ok")


def test_users_text_stays_text(page):
    assert page.inner_text("#description") == MARKUP
    page.click("#design-10")
    assert "</script><b>" in page.inner_text("#design-10 + .details")
    assert page.locator("b, img").count() == 0


def test_the_recommendation_comes_first_with_a_file_that_loads(page, folder, tmp_path):
    assert page.locator("h2").first.inner_text() == "Recommended designs"
    (tmp_path / "first.toml").write_text(page.inner_text(".card.first pre"))
    assert frodosim.load_design(tmp_path / "first.toml") == frodosim.load_design(
        folder / "best.toml"
    )


def test_a_heading_sorts_numbers_as_numbers_both_ways(page):
    heading = page.locator("#table th", has_text="lanes")
    heading.click()
    assert column(page, "matrix.lanes")[::3] == ["8", "16", "64", "128"]
    heading.click()
    assert column(page, "matrix.lanes")[::3] == ["128", "64", "16", "8"]


@pytest.mark.parametrize(
    ("terms", "designs"),
    [("invalid", {3, 6, 9, 12}), ("lanes >= 64 unroll<2", {7, 10}), ("nothing", set())],
)
def test_the_filter_takes_words_and_comparisons(page, terms, designs):
    page.fill("#filter", terms)
    assert set(map(int, column(page, "design"))) == designs


def test_the_front_is_that_of_the_table(page, folder):
    page.select_option("#show", "pareto")
    front = pd.read_csv(folder / "designs.csv").query("pareto")["design"]
    assert sorted(map(int, column(page, "design"))) == front.tolist()


def test_a_point_of_the_plot_opens_its_design(page, tmp_path):
    page.locator('#fronts a[*|href="#design-2"] > *').first.dispatch_event("click")
    (tmp_path / "point.toml").write_text(page.inner_text("#design-2 + .details pre"))
    knobs = {"matrix.lanes": 8, "shake.unroll": 2, "shake.absorb": "blocking"}
    assert frodosim.load_design(tmp_path / "point.toml") == frodosim.load_design("dls26-t16", knobs)


def test_the_plot_marks_the_published_designs(page):
    drawing = page.inner_html("#fronts")
    assert all(f"dls26-t{lanes}" in drawing for lanes in (16, 32, 64))


def test_the_heat_map_shows_a_starved_multiplier(page):
    unroll_1 = page.locator(".heat").first.locator("tr").nth(1).locator("td").all_inner_texts()
    # A row of A takes about 205 cycles to make, and 320 or 80 to use.
    assert float(unroll_1[1]) < 5
    assert 55 < float(unroll_1[2]) < 65
