"""What the site says of a small wiki, before any theme is applied."""

import re

import pytest
from markupsafe import Markup

from kwiki.evidence.assessment import assess
from kwiki.site.catalog import Catalog
from kwiki.site.contents import build_site
from kwiki.site.picture import draw_picture
from support import CLAIM, KERNEL, MANIFEST, PAGE, PROBLEM, gpu

SNIPPET = "snippets/scale/index.md"


def html_of(wiki, address):
    return build_site(wiki.root).documents[address].html


def visible_text(html):
    return Markup(re.sub(r"<template>.*?</template>", "", html)).striptags()


def claim_in_prose(wiki):
    return visible_text(re.search(r'<a class="kw-claim.*?</a>', html_of(wiki, PAGE))[0])


def make_stale(wiki):
    wiki.edit(KERNEL, "kThreads = 256", "kThreads = 128")


def test_a_proven_claim_reads_as_its_value(wiki):
    wiki.measure()
    assert claim_in_prose(wiki) == "2.00x on H100"


def test_gpus_are_named_in_prose_where_they_disagree(wiki):
    wiki.edit(PAGE, "at_least: 1.5", "at_least: 1.17")
    wiki.measure()
    wiki.measure({"vectorized": 80}, gpu("h200"))
    assert claim_in_prose(wiki) == "2.00x on H100 and 1.25x on H200"


@pytest.mark.parametrize(
    ("status", "vectorized_us", "spread"),
    [("unmeasured", None, 0), ("stale", 50, 0), ("failed", 200, 0), ("inconclusive", 67, 0.1)],
)
def test_what_is_not_proven_is_marked_and_makes_no_headline(wiki, status, vectorized_us, spread):
    if vectorized_us:
        wiki.measure({"vectorized": vectorized_us}, spread=spread)
    if status == "stale":
        make_stale(wiki)
    assert wiki.verdict()["status"] == status
    assert status in claim_in_prose(wiki)
    site = build_site(wiki.root)
    assert f'data-status="{status}"' in site.documents["claims.md"].html
    assert status in site.files[PAGE]
    assert "kw-headline" not in site.documents["index.md"].html


def test_an_architecture_that_has_not_run_shows_in_prose_and_headline(wiki):
    wiki.edit(MANIFEST, "[sm_90a]", "[sm_90a, sm_100a]")
    wiki.edit(PAGE, "    architectures: [sm90]\n", "")
    wiki.measure()
    assert claim_in_prose(wiki) == "2.00x on H100 unmeasured on sm100"
    assert "unmeasured on sm100" in visible_text(html_of(wiki, "index.md"))
    assert "not run on sm_100a" in html_of(wiki, SNIPPET)


@pytest.mark.parametrize("address", [PAGE, SNIPPET, "claims.md"])
def test_a_listed_claim_has_status_gpu_interval_date_and_command(wiki, address):
    wiki.measure(spread=0.02)
    entry = re.search(f'<li id="claim-{CLAIM}".*?</li>', html_of(wiki, address))[0]
    text = visible_text(entry)
    assert re.search(r"^measured .* \d\.\d\dx \(\d\.\d\d to \d\.\d\d\) on H100", text)
    assert "2026-01-31" in text
    assert "kwiki verify scale --all" in text


def test_a_headline_is_the_first_cited_claim_on_its_worst_gpu(wiki):
    wiki.edit(PAGE, "at_least: 1.5", "at_least: 1.17")
    wiki.measure({"torch": 200})
    wiki.measure({"vectorized": 80, "torch": 200}, gpu("h200"))
    for variant in ("vectorized", "scalar"):
        race = f"{{variant: {variant}, over: torch, at_least: 1.1}}"
        claim = f"  - {{id: {variant}, text: {variant} wins, snippet: scale, speedup: {race}}}\n"
        wiki.edit(PAGE, "\n---\n", f"\n{claim}---\n")
    wiki.append(PAGE, "\nEven so: {{claim:scalar}}.\n")
    vendor, technique = re.findall(r'<a class="kw-headline".*?</a>', html_of(wiki, "index.md"))
    assert "scalar wins" in vendor
    assert re.match(r"1\.25x.* on H200", visible_text(technique))

    wiki.edit(PAGE, "scalar, over: torch,", "scalar, over: torch, at_most: 9,")
    assert " wins" not in html_of(wiki, "index.md")


def test_a_leading_claim_comes_first_and_only_with_its_worst_case(wiki):
    def add(name, bound, extra=""):
        race = f"{{variant: scalar, over: torch, {bound}}}"
        claim = f"  - {{id: {name}, text: Ours by {name}, snippet: scale, speedup: {race}{extra}}}"
        wiki.edit(PAGE, "\n---\n", f"\n{claim}\n---\n")

    wiki.measure({"torch": 90})
    add("mean", "at_least: 0.87", ", leads: true")
    add("best", "aggregate: max, at_most: 0.93")
    assert "no-worst-case" in wiki.codes()
    assert "kw-headline" not in html_of(wiki, "index.md")

    add("least", "aggregate: min, at_least: 0.87")
    assert "no-worst-case" not in wiki.codes()
    (tile,) = re.findall(r'<a class="kw-headline".*?</a>', html_of(wiki, "index.md"))
    assert visible_text(tile).startswith("0.90x on H100 Worst case: 0.90x on H100 Ours by mean")
    assert "Worst case: 0.90x" in build_site(wiki.root).documents["index.md"].files["index.md"]
    assert "worst 0.90x" in draw_picture(Catalog(assess(wiki.root)))


def test_speed_bought_with_accuracy_is_no_headline_against_the_vendor(wiki):
    wiki.edit(PAGE, "over: scalar, at_least: 1.5", "over: torch, at_least: 1.14")
    wiki.measure()
    assert "kw-headline" in html_of(wiki, "index.md")
    wiki.edit(PROBLEM, '{"default": 0}', '{"default": 0, "loose": 0.1}')
    wiki.edit(MANIFEST, "  vectorized:\n", "  vectorized:\n    tolerance: loose\n")
    wiki.measure()
    assert wiki.verdict()["status"] == "measured"
    assert "kw-headline" not in html_of(wiki, "index.md")


def test_indexes_and_back_links_come_from_frontmatter(wiki):
    facets = "architectures: [sm100]\ntags: [tma]\nsymptoms: [hang]\n"
    address = wiki.page("a", facets + "prerequisites: [technique-scale]", title="Alpha")
    wiki.page("b", body="See [it](a.md).", title="Beta")
    site = build_site(wiki.root)
    link = f"[Alpha](../{address})"
    groups = {"type": "Hardware", "architecture": "sm100", "tag": "tma", "symptom": "hang"}
    for facet, value in groups.items():
        assert f"## {value}\n\n- {link}" in site.files[f"browse/{facet}.md"]
    assert "## unmeasured" in site.files["browse/status.md"]
    assert link in site.files["start/error.md"]
    assert link in site.files["start/blackwell.md"]
    assert "Nothing here has run on Blackwell" in site.files["index.md"]
    assert "start/slow.md" not in site.documents
    assert "Linked from: [Alpha](../hardware/a.md)" in site.files[PAGE]
    assert "Linked from: [Beta](b.md)" in site.files[address]
    assert 'Read first: <a href="../techniques/scale.html">' in site.documents[address].html


def test_without_a_course_an_architectures_pages_come_in_reading_order(wiki):
    wiki.page("a", "architectures: [sm90]\nprerequisites: [hw-z]", title="Alpha")
    wiki.page("z", "architectures: [sm90]", title="Zeta")
    course = build_site(wiki.root).files["start/hopper.md"]
    assert course.index("Zeta") < course.index("Alpha")


def test_the_manual_is_mounted_as_written(wiki):
    wiki.write("docs/notes.md", "# Notes\n\n{{results scale}}\n\n[a](../schemas/) [b](gone.md)\n")
    wiki.write("schemas/vocabulary.yaml", "format: 1\n")
    site = build_site(wiki.root)
    assert "<p>{{results scale}}</p>\n<p>a b</p>" in site.documents["docs/notes.md"].html
    assert [(each.code, each.line) for each in site.findings] == [("dangling-link", 5)]


def test_links_and_images_lead_into_the_site(wiki):
    wiki.write("wiki/hardware/drawing.svg", "<svg/>")
    body = "[s](../../snippets/scale) [k](../../snippets/scale/scale.cu) ![d](drawing.svg)"
    address = wiki.page("a", body=body + " ![far](https://example.com/x.png)")
    site = build_site(wiki.root)
    html = site.documents[address].html
    assert '<a href="../../snippets/scale/index.html">s</a>' in html
    assert '<a href="../../snippets/scale/scale.cu">k</a>' in html
    assert re.findall(r'<img src="(.*?)"', html) == ["drawing.svg"]
    assert '<a href="https://example.com/x.png">far</a>' in html
    assert {"wiki/hardware/drawing.svg", KERNEL} <= site.files.keys()


def test_every_page_has_a_twin_that_llms_txt_lists(wiki):
    wiki.measure()
    site = build_site(wiki.root)
    assert re.findall(r"\]\((.*?)\)", site.files["llms.txt"]) == list(site.documents)
    for address in site.documents:
        assert site.files[address].startswith("# ")
        assert "kw-" not in site.files[address]
    assert "vectorized_kernel" in site.files[PAGE]
    assert "2.00x" in site.files[PAGE]
