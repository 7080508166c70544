"""Sums up a page's claims in one status, which is never better than the evidence."""

from collections import Counter
from collections.abc import Collection
from typing import get_args

from kwiki.corpus.pages import Page
from kwiki.emulator import EMULATED_ARCHITECTURE
from kwiki.evidence.assessment import Assessment
from kwiki.evidence.verdict import BROKEN, PROVEN, Status, Verdict
from kwiki.model.base import architecture_of
from kwiki.search.hits import Standing

_WORST_FIRST: tuple[Status, ...] = get_args(Status)


def page_status(statuses: Collection[Status]) -> Status:
    """The worst that is open or broken; with none such, the strongest kind of evidence."""
    ordered = sorted(statuses, key=_WORST_FIRST.index)
    if not ordered:
        return "unmeasured"
    return ordered[-1] if ordered[0] in (*PROVEN, "reported") else ordered[0]


def _has_run_on(assessment: Assessment, verdict: Verdict, architecture: str) -> bool:
    evidence = assessment.evidence_for(verdict)
    return evidence is not None and any(
        evidence.gpus[result.gpu].gpu.architecture == architecture
        for result in verdict.results
        if result.gpu
    )


def _is_about(verdict: Verdict, architecture: str) -> bool:
    built_for = [architecture_of(result.target) for result in verdict.results if result.target]
    return architecture in (built_for or verdict.claim.architectures or [architecture])


def _statuses_on(assessment: Assessment, page: Page, architecture: str) -> list[Status]:
    """What another architecture measured says nothing about this one."""
    statuses: list[Status] = []
    for verdict in assessment.verdicts_of(page):
        claim = verdict.claim
        if verdict.status in BROKEN:
            statuses.append(verdict.status)
        elif _is_about(verdict, architecture):
            is_emulated = verdict.status == "emulated" and architecture == EMULATED_ARCHITECTURE
            has_run = is_emulated or _has_run_on(assessment, verdict, architecture)
            stands = not claim.needs_gpu or has_run
            statuses.append(verdict.status if stands else "unmeasured")
    return statuses


def standing(assessment: Assessment, page: Page, architecture: str | None = None) -> Standing:
    """Of the whole page, or of what it says about one architecture."""
    verdicts = assessment.verdicts_of(page)
    needs_gpu = [verdict for verdict in verdicts if verdict.claim.needs_gpu]
    missing: list[str] = [
        each
        for each in ([architecture] if architecture else page.meta.architectures)
        if needs_gpu and not any(_has_run_on(assessment, v, each) for v in needs_gpu)
    ]
    unreadable: list[Status] = ["unmeasured"] * page.unreadable_claims
    if architecture:
        statuses = _statuses_on(assessment, page, architecture) + unreadable
        is_untried = missing and "emulated" not in statuses
        status = page_status([*statuses, "unmeasured"] if is_untried else statuses)
        listed = page.meta.architectures
        if listed and architecture not in listed and not needs_gpu:
            missing = [architecture]
    else:
        statuses = [verdict.status for verdict in verdicts] + unreadable
        status = page_status(statuses)
        missing += [each for verdict in verdicts for each in verdict.unmeasured_on]
    return Standing(status, dict(Counter(statuses).most_common()), list(dict.fromkeys(missing)))
