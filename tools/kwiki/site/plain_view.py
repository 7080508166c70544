"""Renders one address of the site as plain Markdown: the twin of the page there."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from kwiki.corpus.pages import Page
from kwiki.corpus.snippets import Snippet
from kwiki.evidence.verdict import Status, Verdict
from kwiki.render.claims import status_counts, status_phrase
from kwiki.render.renderer import Renderer
from kwiki.render.results import Results, results_table
from kwiki.render.text import escape, link, table
from kwiki.site import addresses
from kwiki.site.catalog import Catalog
from kwiki.site.headlines import Headline


@dataclass(frozen=True)
class Card:
    """A way into the wiki. Each shortcut is a label and an address."""

    title: str
    address: str
    text: str
    shortcuts: Sequence[tuple[str, str]]


def dates_of(verdict: Verdict) -> str:
    return ", ".join(dict.fromkeys(each.date for each in verdict.shown_results if each.date))


@dataclass
class PlainView(Renderer):
    catalog: Catalog
    here: str

    def link_to(self, label: str, address: str) -> str:
        """`label` is Markdown already."""
        return link(label, addresses.relative(self.here, address))

    def page_address(self, origin: Page, target: Page) -> str:
        return addresses.relative(self.here, self.catalog.address_of(target))

    def file_address(self, origin: Page, path: Path) -> str:
        name = self.file_name(path)
        address = addresses.of_snippet(name) if path.is_dir() else f"snippets/{name}"
        return addresses.relative(self.here, address)

    def moved_address(self, origin: Page, path: Path) -> str | None:
        is_in_family = self.assessment.wiki.home_of(path).layout.family_of(path) is not None
        return self.file_address(origin, path) if is_in_family else None

    def paragraph(self, *parts: str) -> str:
        """Of parts that may be statuses or claims, like the cells of `table`."""
        return "".join(parts)

    def table(self, headers: Sequence[str], rows: Sequence[Sequence[str | list[str]]]) -> str:
        return table(headers, [list(map("".join, row)) for row in rows]) if rows else ""

    def page_links(self, pages: Iterable[Page]) -> str:
        return ", ".join(self.page_link(page, page.id) for page in pages)

    def status(self, status: Status, label: str) -> str:
        return label

    def tally(self, verdicts: Iterable[Verdict]) -> str:
        counts = status_counts(verdicts).items()
        return self.listed([self.status(status, f"{count} {status}") for status, count in counts])

    def listed(self, statuses: Sequence[str]) -> str:
        return ", ".join(statuses)

    def page_list(self, pages: Iterable[Page], is_ordered: bool = False) -> str:
        return "\n".join(
            f"{'1.' if is_ordered else '-'} {self.page_link(page, page.id)}"
            + (f": {escape(page.meta.summary)}" if page.meta.summary else "")
            for page in pages
        )

    def claim_columns(self, verdict: Verdict) -> dict[str, str]:
        command = f"`{verdict.command}`" if verdict.command else ""
        return super().claim_columns(verdict) | {"Date": dates_of(verdict), "Reproduce": command}

    def links_section(self, page: Page) -> str:
        section = super().links_section(page)
        if pages := self.catalog.back_links.get(page.id):
            section = (section or "## See also\n") + f"\n- Linked from: {self.page_links(pages)}"
        return section

    def claim_filter(self) -> str:
        return ""

    def charts(self, found: Sequence[Results], snippet: Snippet) -> str:
        """Every chart that these results can fill."""
        return results_table(found)

    def sources_of(self, snippet: Snippet) -> str:
        return self.snippet_code(snippet)

    def cards(self, cards: Sequence[Card]) -> str:
        return "\n".join(f"- {self.link_to(c.title, c.address)}: {c.text}" for c in cards)

    def headline_list(self, headlines: Sequence[Headline]) -> str:
        return "\n".join(
            f"- {self.page_links([each.verdict.page])}: {escape(each.verdict.claim.text)}: "
            f"{each.value} {escape(each.places)}; {status_phrase(each.verdict)}"
            + (f". {escape(each.worst_text)}" if each.worst else "")
            for each in headlines
        )
