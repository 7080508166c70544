"""Chooses the results that the front page and the README's picture show."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from kwiki.corpus.pages import Page
from kwiki.corpus.snippets import ResolvedVariant
from kwiki.evidence.stats import Estimate
from kwiki.evidence.verdict import Result, Verdict
from kwiki.model.claim import Claim
from kwiki.render.claims import ALIKE
from kwiki.render.text import listed
from kwiki.site.catalog import Catalog

MOST_PER_GROUP = 6
RULE = "Each is a page's leading speedup, on every GPU that ran it, lowest first."


@dataclass(frozen=True)
class Headline:
    verdict: Verdict
    result: Result
    estimate: Estimate
    worst: "Headline | None" = None
    """The least favourable case of the same race, where the page proves one."""

    @property
    def value(self) -> str:
        return self.verdict.number_text(self.estimate.value, is_rounded=True)

    @property
    def places(self) -> str:
        """What follows `value`: the GPUs that come close to it, then the others' own figures."""
        alike, rest = [self.result], []
        for each in self.others:
            value = each.estimate.value if each.estimate else math.inf
            is_plain = not any(r.conditions or r.is_outside for r in (self.result, each))
            if is_plain and value <= ALIKE * self.estimate.value:
                alike.append(each)
            else:
                figure = self.verdict.number_text(value, True) if each.estimate else each.detail
                rest.append(f"{figure} on {each.qualifiers}")
        return "; ".join([f"on {listed(sorted(each.qualifiers for each in alike))}", *rest])

    @property
    def worst_text(self) -> str:
        return f"Worst case: {self.worst.value} {self.worst.places}" if self.worst else ""

    @property
    def others(self) -> list[Result]:
        """What every other GPU found."""
        others = [each for each in self.verdict.shown_results if each is not self.result]
        return sorted(others, key=lambda each: each.estimate.value if each.estimate else math.inf)

    @property
    def has_ceiling(self) -> bool:
        """Then the claim is there to show a loss or a tie."""
        return self.verdict.claim.speedup is None or self.verdict.claim.speedup.at_most is not None


def _candidates(catalog: Catalog, page: Page) -> list[Headline]:
    """Measured speedups, in the order that the page cites them."""
    cited = [token.info for token in page.body.find("claim")]
    found = []
    for verdict in catalog.assessment.verdicts_of(page):
        if verdict.status == "measured" and verdict.claim.speedup:
            # GPUs outside the claim count, or naming the best GPU would raise a headline.
            each = [Headline(verdict, r, r.estimate) for r in verdict.shown_results if r.estimate]
            found.append(min(each, key=lambda headline: headline.estimate.value))

    def worst_of(mean: Claim) -> Headline | None:
        return next((each for each in found if each.verdict.claim.is_worst_case_of(mean)), None)

    paired = [replace(each, worst=worst_of(each.verdict.claim)) for each in found]
    return sorted(
        paired, key=lambda each: [*cited, each.verdict.claim.id].index(each.verdict.claim.id)
    )


def _variants(catalog: Catalog, headline: Headline) -> list[ResolvedVariant]:
    claim = headline.verdict.claim
    snippet = catalog.assessment.seen_from(headline.verdict.page).wiki.snippets[str(claim.snippet)]
    return [snippet.variants[name] for name in claim.variants]


def _tolerance(variant: ResolvedVariant) -> float:
    assert variant.problem
    return variant.problem.constants.TOLERANCES[variant.spec.tolerance]


def headlines(catalog: Catalog) -> dict[str, list[Headline]]:
    """By group, leaving out groups that are empty."""
    offered = (each for page in catalog.pages for each in _candidates(catalog, page))
    leading = [each for each in offered if each.verdict.claim.leads and each.worst]

    def races_a_vendor(headline: Headline) -> bool:
        """Only at equal accuracy, or giving up precision would pass for a faster kernel."""
        ours, *rivals = _variants(catalog, headline)
        limits = (_tolerance(rival) for rival in rivals if rival.spec.baseline)
        return not ours.spec.baseline and any(_tolerance(ours) <= limit for limit in limits)

    def shows_a_gain(headline: Headline) -> bool:
        has_vendor = any(variant.spec.baseline for variant in _variants(catalog, headline))
        return headline.estimate.low > 1 and not (has_vendor or headline.has_ceiling)

    def firsts(types: tuple[str, ...], fits: Callable[[Headline], bool]) -> list[Headline]:
        # On a page about benchmarking, a speedup shows how a measurement misleads.
        pages = [page for page in catalog.pages if "benchmarking" not in page.meta.tags]
        # A page with a leading claim stands by it, even while that is unproven.
        pages = [page for page in pages if not any(claim.leads for claim in page.meta.claims)]
        pages = [page for kind in types for page in pages if page.meta.type == kind]
        found = (next(filter(fits, _candidates(catalog, page)), None) for page in pages)
        # A page that leads with a loss must not be shown by a later win over a weaker rival.
        return [headline for headline in found if headline and not headline.has_ceiling]

    races = firsts(("kernel", "technique"), races_a_vendor)
    gains = sorted(firsts(("technique",), shows_a_gain), key=lambda each: -each.estimate.value)
    groups = {
        "On real models' shapes": leading,
        "Against a library, on chosen shapes": races[:MOST_PER_GROUP],
        "What one technique buys": gains[:MOST_PER_GROUP],
    }
    return {title: found for title, found in groups.items() if found}
