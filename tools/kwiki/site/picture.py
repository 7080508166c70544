"""Draws the headline results as one SVG file, for the README."""

import textwrap
from collections.abc import Iterable, Iterator

from markupsafe import Markup

from kwiki.evidence.verdict import Result, Verdict
from kwiki.findings import UsageError
from kwiki.site.catalog import Catalog
from kwiki.site.headlines import RULE, Headline, headlines
from kwiki.site.markup import bare, element

_WIDTH, _MARGIN = 920, 24
_BAR_LEFT, _BAR_WIDTH = 485, 160
_LINE_HEIGHT, _ROW_GAP, _TITLE_HEIGHT = 16, 12, 40
_LINE_CHARACTERS = 62
# The panel is opaque, so it stays legible where the page's theme differs from the system's.
_STYLE = """
svg { --panel: #fff; --edge: #d0d7de; --text: #1f2328; --faint: #59636e; --bar: #0f8a7a }
@media (prefers-color-scheme: dark) {
  svg { --panel: #151b23; --edge: #3d444d; --text: #e6edf3; --faint: #9aa4af; --bar: #35c2ad }
}
text { font: 13px system-ui, "Segoe UI", Helvetica, Arial, sans-serif; fill: var(--text) }
.title { font-size: 15px; font-weight: 600 }
.value { font-weight: 600 }
.faint { font-size: 11.5px; fill: var(--faint) }
.panel { fill: var(--panel); stroke: var(--edge) }
.bar { fill: var(--bar) }
.outside { opacity: 0.45 }
line { stroke: var(--text) }
.even { stroke-dasharray: 3 3 }
"""


def _row_height(headline: Headline) -> int:
    """Room for two lines of text, and for a bar of each GPU."""
    return max(2, 1 + len(headline.others)) * _LINE_HEIGHT + _ROW_GAP


def _bar(verdict: Verdict, result: Result, middle: float, scale: float) -> Iterator[Markup]:
    if result.estimate is None:
        yield element("text.faint", verdict.result_text(result), x=_BAR_LEFT, y=middle + 4)
        return
    length, low, high = (round(scale * each, 1) for each in vars(result.estimate).values())
    selector = "rect.bar.outside" if result.is_outside else "rect.bar"
    yield element(selector, x=_BAR_LEFT, y=middle - 6, width=length, height=12, rx=2)
    yield element("line", x1=_BAR_LEFT + low, x2=_BAR_LEFT + high, y1=middle, y2=middle)
    value = element("tspan.value", verdict.number_text(result.estimate.value, is_rounded=True))
    place = element("tspan.faint", result.qualifiers, dx=6)
    yield element("text", value, place, x=_BAR_LEFT + _BAR_WIDTH + 12, y=middle + 4)


def _worst_case(verdict: Verdict, gpu: str | None, middle: float) -> Iterator[Markup]:
    for result in verdict.shown_results:
        if result.gpu == gpu and result.estimate:
            value = verdict.number_text(result.estimate.value, is_rounded=True)
            text = f"worst {value}"
            yield element("text.faint", text, x=_WIDTH - _MARGIN, y=middle + 4, text_anchor="end")


def _row(headline: Headline, top: int, scale: float) -> Iterator[Markup]:
    def middle_of(index: int, count: int) -> float:
        return top + _row_height(headline) / 2 + (index - (count - 1) / 2) * _LINE_HEIGHT

    text = bare(headline.verdict.claim.text)
    lines = textwrap.wrap(text, _LINE_CHARACTERS, max_lines=2, placeholder=" ...")
    for index, line in enumerate(lines):
        yield element("text", line, x=_MARGIN, y=middle_of(index, len(lines)) + 4)
    results = [headline.result, *headline.others]
    for index, result in enumerate(results):
        middle = middle_of(index, len(results))
        yield from _bar(headline.verdict, result, middle, scale)
        if headline.worst:
            yield from _worst_case(headline.worst.verdict, result.gpu, middle)


def _results(found: Iterable[Headline]) -> list[Result]:
    return [result for each in found for result in each.verdict.shown_results]


def _group(title: str, found: list[Headline], top: int) -> Iterator[Markup]:
    scale = _BAR_WIDTH / max(1, *(each.estimate.high for each in _results(found) if each.estimate))
    even, first = round(_BAR_LEFT + scale, 1), top + _TITLE_HEIGHT
    yield element("text.title", title, x=_MARGIN, y=first - 10)
    bottom = first
    for headline in found:
        yield from _row(headline, bottom, scale)
        bottom += _row_height(headline)
    yield element("line.even", x1=even, x2=even, y1=first, y2=bottom)
    yield element("text.faint", "1x", x=even, y=first - 6, text_anchor="middle")


def draw_picture(catalog: Catalog) -> str:
    groups = headlines(catalog)
    if not groups:
        raise UsageError("no speedup is measured, so there is nothing to draw", "record one first")
    parts, top = list[Markup](), 4
    for title, found in groups.items():
        parts += _group(title, found, top)
        top += _TITLE_HEIGHT + sum(map(_row_height, found)) + 6
    latest = max(str(each.date) for found in groups.values() for each in _results(found))
    parts.append(element("text.faint", f"{RULE} Recorded by {latest}.", x=_MARGIN, y=top + 16))
    height = top + 36
    svg = element(
        "svg",
        element("title", "Measured speedups"),
        element("style", Markup(_STYLE)),
        element("rect.panel", x=0.5, y=0.5, width=_WIDTH - 1, height=height - 1, rx=8),
        Markup("\n").join(parts),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {_WIDTH} {height}",
        width=_WIDTH,
        height=height,
        role="img",
    )
    return f"{svg}\n"
