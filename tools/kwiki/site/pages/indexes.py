"""Lists of the pages by each facet of their frontmatter, and the list of every claim."""

from typing import get_args

from kwiki.corpus.pages import Page
from kwiki.evidence.verdict import Status
from kwiki.model.base import ArchitectureName
from kwiki.render.text import escape
from kwiki.render.writing import Part, sections, titled
from kwiki.site import addresses
from kwiki.site.catalog import Catalog, Group
from kwiki.site.plain_view import PlainView

_FACETS = ("type", "architecture", "tag", "symptom", "status")
_STATUS_MEANINGS: dict[str, str] = {
    "measured": "The bound holds over the whole confidence interval, on a GPU, for today's code.",
    "compiled": "The compiler confirms it. That says nothing of how the code runs.",
    "computed": "A program on the CPU confirms it.",
    "reported": "Someone else's figure, which was not reproduced.",
    "emulated": "It holds under a software model of the GPU. That says nothing of speed.",
    "inconclusive": "The confidence interval straddles the bound, so it is not proven.",
    "unmeasured": "Nothing has been recorded for it, on at least one architecture that it covers.",
    "stale": "The code changed after the evidence was recorded.",
    "failed": "The output was wrong, or the bound does not hold.",
}


def facets(catalog: Catalog) -> tuple[str, ...]:
    return ("wiki", *_FACETS) if catalog.assessment.wiki.base else _FACETS


def _groups(catalog: Catalog, facet: str) -> dict[str, list[Page]]:
    def statuses(page: Page) -> list[str]:
        verdicts = catalog.assessment.verdicts_of(page)
        gaps = ["unmeasured" for each in verdicts if each.gaps_text and each.results]
        return [*(each.status for each in verdicts), *gaps]

    def in_order(groups: dict[str, list[Page]], order: tuple[str, ...]) -> dict[str, list[Page]]:
        return {value: groups[value] for value in order if value in groups}

    match facet:
        case "wiki":
            mark = catalog.assessment.wiki.owner_mark
            groups = catalog.grouped(lambda page: [f"{mark(page).capitalize()}s"])
            return in_order(groups, ("Team pages", "Built-in pages"))
        case "type":
            return catalog.by_type
        case "symptom":
            return catalog.by_symptom
        case "architecture":
            groups = catalog.grouped(lambda page: page.meta.architectures)
            return in_order(groups, get_args(ArchitectureName))
        case "status":
            return in_order(catalog.grouped(statuses), get_args(Status)[::-1])
    return dict(sorted(catalog.grouped(lambda page: page.meta.tags).items()))


def index(facet: str, view: PlainView) -> list[Part]:
    is_status = facet == "status"
    lists = [
        titled(escape(value), _STATUS_MEANINGS[value] if is_status else "", view.page_list(pages))
        for value, pages in _groups(view.catalog, facet).items()
    ]
    note = "A page is listed under the status of each of its claims." if is_status else ""
    return sections(f"# Pages by {facet}", note, sections(*lists) or f"No page has a {facet}.")


def all_pages(view: PlainView) -> list[Part]:
    lists = (
        titled(escape(each.title), view.page_list(each.members)) for each in view.catalog.topics
    )
    return sections("# All pages", *lists)


def topic_page(topic: Group[Page], view: PlainView) -> list[Part]:
    note = "A page comes after those here that it builds on."
    is_ordered = any(page.meta.prerequisites for page in topic.members[1:])
    return sections(
        f"# {escape(topic.title)}", note * is_ordered, view.page_list(topic.members, is_ordered)
    )


def all_claims(view: PlainView) -> list[Part]:
    lists = []
    for page in view.catalog.pages:
        if verdicts := view.assessment.verdicts_of(page):
            lists.append(titled(view.page_links([page]), view.claim_list(verdicts)))
    statuses = view.link_to("status", addresses.of_index("status"))
    return sections(
        "# Every claim",
        f"A claim's {statuses} is derived from its evidence, never typed. "
        "Figures in brackets are 95% confidence intervals.",
        view.paragraph(view.tally(view.assessment.verdicts)),
        view.claim_filter(),
        *lists,
    )
