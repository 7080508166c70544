"""Tables and charts for several GPUs, folds and phones, as a browser shows them."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from support import CLAIM, MANIFEST, PAGE, PROBLEM, gpu

pytestmark = pytest.mark.browser

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
SCALE = PAGE.replace(".md", ".html")
SNIPPET = "snippets/scale/index.html"
BOXES = "nodes => nodes.map(node => node.getBoundingClientRect().toJSON())"


@pytest.fixture
def two_gpus(wiki, build):
    """`vectorized` gains 2x on the H100 and 4x on the H200."""
    wiki.measure(spread=0.02)
    wiki.measure({"vectorized": 25}, gpu("h200"), spread=0.02)
    wiki.page("both", body="{{results scale over=scalar}}\n\n{{chart scale}}\n")
    return build(wiki)


def titles(page):
    return page.locator(".kw-title:visible")


def test_the_switch_moves_every_panel_and_is_remembered(visit, two_gpus):
    page = visit(two_gpus, "wiki/hardware/both.html")
    expect(titles(page)).to_contain_text(["on H100"] * 2)
    page.locator(".kw-panel summary:visible").first.click()
    expect(page.locator(".kw-panel").first.locator("details[open]")).to_have_count(2)
    page.get_by_role("radio", name="H100").first.press("ArrowRight")
    expect(titles(page)).to_contain_text(["on H200"] * 2)
    expect(titles(page)).to_have_count(2)
    expect(page.get_by_text("Test H200").first).to_be_visible()

    page.goto(SNIPPET)
    expect(titles(page)).to_contain_text(["on H200"])
    page.get_by_role("radio", name="H100").check()
    page.go_back()
    expect(titles(page)).to_contain_text(["on H100"] * 2)


def test_a_panel_switches_without_scripts(visit, two_gpus):
    page = visit(two_gpus, SNIPPET, java_script_enabled=False)
    expect(titles(page)).to_contain_text("on H100")
    page.get_by_role("radio", name="H200").check()
    expect(titles(page)).to_contain_text("on H200")


def test_a_remembered_gpu_that_did_not_run_leaves_the_panel_filled(visit, two_gpus):
    page = visit(two_gpus, SNIPPET)
    page.evaluate("localStorage.setItem('kwiki-gpu', 'B200')")
    page.reload()
    expect(titles(page)).to_contain_text("on H100")


def test_intervals_versions_and_the_command_are_one_tap_away(visit, two_gpus):
    pane = visit(two_gpus, "wiki/hardware/both.html", **PHONE).locator(".kw-pane").first
    proof = (" to ", "2026-01-31", "driver test", "kwiki verify scale --all")
    assert not any(words in pane.inner_text() for words in proof)
    pane.locator("summary").tap()
    assert all(words in pane.inner_text() for words in proof)


def test_a_link_to_a_claim_opens_the_folded_list(visit, two_gpus):
    page = visit(two_gpus, SCALE)
    entry = page.locator(f"#claim-{CLAIM}")
    # The second click of each pair does not change the address.
    for link in (".kw-claim", ".kw-claim", ".kw-tally", ".kw-tally"):
        expect(entry).to_be_hidden()
        page.locator(link).click()
        expect(entry).to_be_in_viewport()
        page.locator("#claims + details > summary").click()
    expect(visit(two_gpus, f"{SCALE}#claim-{CLAIM}").locator("li:target")).to_be_in_viewport()


def test_no_labels_collide_in_a_chart_of_many_cases(visit, wiki, build):
    wiki.edit(PROBLEM, '["67108864"]', str([str(1024 * n) for n in range(1, 46)]))
    wiki.measure()
    ticks = visit(build(wiki), SNIPPET, **PHONE).locator("[data-chart=sweep] svg svg text")
    # The labels are slanted alike, so they are clear if they start a line's height apart.
    ends = [box["right"] for box in ticks.evaluate_all(BOXES)]
    assert len(ends) > 5
    assert min(b - a for a, b in pairwise(ends)) > 16


@pytest.mark.parametrize("kind", ["sweep", "scores"])
def test_no_labels_collide_in_the_fp8_sweep(visit, real_site, kind):
    def has_it(path):
        html = path.read_text()
        is_fp8 = "fp8" in str(path.relative_to(real_site))
        return is_fp8 and f'data-chart="{kind}"' in html and "kw-dense" in html

    address = next(filter(has_it, sorted(real_site.rglob("*.html")))).relative_to(real_site)
    page = visit(real_site, str(address), **PHONE)
    boxes = page.locator(".kw-dense:visible").first.locator("svg svg text").evaluate_all(BOXES)
    assert len(boxes) > 5
    assert all(a["right"] + 2 < b["left"] for a, b in pairwise(boxes))


def test_a_phone_keeps_results_and_row_names_on_screen(visit, wiki, build):
    wiki.append(MANIFEST, "cases: [16777216, 33554432, 67108864]\n")
    wiki.measure()
    wide = f"| `{'long_name_' * 3}` | `{'other_name_' * 3}` | {{{{claim:{CLAIM}}}}} |"
    matrix = ["|".join(f" {word}{n} " for n in range(9)) for word in ("target", "cell")]
    body = f"{{{{results scale}}}}\n\n| A | B | Gain |\n|-|-|-|\n{wide}\n\n"
    wiki.page("tables", body=body + f"|{matrix[0]}|\n{'|-' * 9}|\n|{matrix[1]}|\n")
    page = visit(build(wiki), "wiki/hardware/tables.html", **PHONE)

    results = page.locator(".kw-figure td, td .kw-claim").evaluate_all(BOXES)
    assert len(results) == 10
    assert all(0 < box["left"] < box["right"] < 390 for box in results)
    page.get_by_text("cell8").scroll_into_view_if_needed()
    expect(page.get_by_text("cell1")).not_to_be_in_viewport()
    expect(page.get_by_text("cell0")).to_be_in_viewport(ratio=0.9)
