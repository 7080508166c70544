"""A wiki together with its evidence and the verdicts that follow: what every view starts from."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from kwiki.corpus.body_rules import check_bodies
from kwiki.corpus.claim_rules import check_claims
from kwiki.corpus.course_rules import check_courses
from kwiki.corpus.diagnosis_rules import check_diagnoses
from kwiki.corpus.joining import joined
from kwiki.corpus.page_rules import check_pages
from kwiki.corpus.pages import Page
from kwiki.corpus.start_rules import check_starts
from kwiki.corpus.wiki import Wiki, load_wiki
from kwiki.corpus.yaml_reader import Keys, PlacedFlaw
from kwiki.emulator import EMULATED_ARCHITECTURE
from kwiki.evidence.bound_rules import bound_flaws
from kwiki.evidence.judge import judge
from kwiki.evidence.name_rules import KnownNames
from kwiki.evidence.probes import stale_probes
from kwiki.evidence.store import Evidence, load_snippet_evidence
from kwiki.evidence.trust import check_trust, shown_trust
from kwiki.evidence.verdict import BROKEN, Verdict
from kwiki.findings import Finding


@dataclass
class Assessment:
    wiki: Wiki
    evidence: dict[str, Evidence]
    unreadable_evidence: list[Finding] = field(default_factory=list)
    _gpus_by_page: dict[Path, dict[str, str]] = field(default_factory=dict, init=False)

    @cached_property
    def _names(self) -> KnownNames:
        return KnownNames(self.evidence)

    @cached_property
    def _judged(self) -> list[tuple[Verdict, list[PlacedFlaw]]]:
        """Each with those flaws of its claim that only the evidence can show."""
        judged = []
        for page, claim in self.wiki.claims:
            verdict = judge(self.wiki, page, claim, self.evidence)
            of_bound = bound_flaws(verdict, self.evidence.get(claim.snippet or ""))
            judged.append((verdict, [*self._names.claim_flaws(claim), *of_bound]))
        return judged

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return [_withheld(verdict, flaws) for verdict, flaws in self._judged]

    @cached_property
    def by_claim(self) -> dict[str, Verdict]:
        return {verdict.claim.id: verdict for verdict in reversed(self.verdicts)}

    @cached_property
    def _by_page(self) -> dict[str, list[Verdict]]:
        grouped: dict[str, list[Verdict]] = {}
        for verdict in self.verdicts:
            grouped.setdefault(verdict.page.id, []).append(verdict)
        return grouped

    def verdicts_of(self, page: Page) -> list[Verdict]:
        return self._by_page.get(page.id, [])

    @cached_property
    def _by_snippet(self) -> dict[str | None, list[Verdict]]:
        grouped: dict[str | None, list[Verdict]] = {}
        for verdict in self.verdicts:
            if self.evidence_for(verdict) is self.evidence.get(verdict.claim.snippet or ""):
                grouped.setdefault(verdict.claim.snippet, []).append(verdict)
        return grouped

    def verdicts_on(self, snippet: str) -> list[Verdict]:
        return self._by_snippet.get(snippet, [])

    def seen_from(self, page: Page) -> "Assessment":
        """Where the names of claims and snippets on this page are looked up."""
        return self

    def evidence_for(self, verdict: Verdict) -> Evidence | None:
        return self.seen_from(verdict.page).evidence.get(verdict.claim.snippet or "")

    def gpus_of(self, page: Page) -> dict[str, str]:
        """The models behind a page's claims and tables, each with its architecture."""
        if page.path not in self._gpus_by_page:
            self._gpus_by_page[page.path] = dict(sorted(self._gpus_behind(page)))
        return self._gpus_by_page[page.path]

    def _gpus_behind(self, page: Page) -> Iterator[tuple[str, str]]:
        home = self.seen_from(page)
        cited = (home.by_claim.get(token.info) for token in page.body.find("claim"))
        for verdict in filter(None, [*self.verdicts_of(page), *cited]):
            if evidence := self.evidence_for(verdict):
                for model in filter(None, (result.gpu for result in verdict.shown_results)):
                    yield model, evidence.gpus[model].gpu.architecture
        for token in page.body.find("directive"):
            directive = token.meta["directive"]
            evidence = home.evidence.get(directive.argument)
            if evidence and directive.name in ("results", "chart", "scoreboard"):
                for record in filter(evidence.current_runs, evidence.gpus.values()):
                    yield record.gpu.model, record.gpu.architecture

    def architectures_not_run(self, page: Page) -> list[str]:
        ran_on = self.gpus_of(page).values()
        return [each for each in page.meta.architectures if each not in ran_on]

    def trust_of(self, page: Page) -> dict[str, str]:
        return shown_trust(self.wiki, page, self.verdicts_of(page))

    @property
    def load_findings(self) -> list[Finding]:
        """Files that were left out, in whole or in part."""
        return sorted({*self.wiki.findings, *self.unreadable_evidence})

    def after_saving(self, evidence: dict[str, Evidence], written: list[Path]) -> "Assessment":
        """A damaged file that has been written again is no longer a finding."""
        unreadable = [each for each in self.unreadable_evidence if each.path not in written]
        return Assessment(self.wiki, evidence, unreadable)

    def findings(self) -> list[Finding]:
        """Everything that `validate` reports, in a stable order."""
        found = {*self.load_findings, *self.failures(self.evidence)}
        found.update(_finding(verdict, *flaw) for verdict, flaws in self._judged for flaw in flaws)
        found.update(_claim_finding(each) for each in self.verdicts if each.status == "stale")
        for evidence in self.evidence.values():
            found.update(stale_probes(evidence), self._names.manifest_findings(evidence.snippet))
        found.update(check_claims(self.wiki))
        linked = joined(self.wiki)
        for rule in (check_pages, check_bodies, check_diagnoses, check_courses, check_starts):
            found.update(rule(linked))
        for page in self.wiki.pages.values():
            found.update(check_trust(linked, page, self.verdicts_of(page)))
        return sorted(found)

    def failures(self, snippets: Collection[str]) -> list[Finding]:
        """Failed claims and wrong kernels of these snippets."""
        failed = [v for v in self.verdicts if v.status == "failed" and v.claim.snippet in snippets]
        faults = [each for name in snippets for each in _faulty_variants(self.evidence[name])]
        return sorted([*map(_claim_finding, failed), *faults])


def _withheld(verdict: Verdict, flaws: list[PlacedFlaw]) -> Verdict:
    """No view may show a claim as proven when its bound proves less than it says."""
    reasons = [message for _, code, message, _ in flaws if code != "loose-bound"]
    if not reasons or verdict.status in BROKEN:
        return verdict
    return Verdict(verdict.claim, verdict.page, "unmeasured", detail=reasons[0])


def _finding(verdict: Verdict, keys: Keys, code: str, message: str, fix: str) -> Finding:
    """At these keys within its claim."""
    place = ("claims", verdict.page.meta.claims.index(verdict.claim), *keys)
    return verdict.page.document.finding(place, code, message, fix)


def _claim_finding(verdict: Verdict) -> Finding:
    claim = verdict.claim
    fix = f"run `{verdict.command} --record`"
    if verdict.status == "failed":
        fix = "fix the code, or correct the claim"
    elif claim.needs_gpu:
        flags = f" --architecture {EMULATED_ARCHITECTURE} --emulate" * verdict.is_about_model
        fix = (
            f"try `{verdict.command} --record` first: it needs no GPU if the same code is built. "
            f"Else run it on a GPU, or use `kwiki bundle DIR {claim.snippet}{flags}`, "
            "or delete the record"
        )
    message = f'"{claim.id}" is {verdict.status}: {verdict.detail}'
    return _finding(verdict, (), f"{verdict.status}-claim", message, fix)


def _faulty_variants(evidence: Evidence) -> Iterator[Finding]:
    """A wrong kernel is an error even if no claim rests on it."""
    for record in evidence.records.values():
        for name, run in evidence.standing_runs(record).items():
            spec = evidence.snippet.variants[name].spec
            if run.fault and not spec.declares(run.fault.code):
                what = f"{run.fault.code} in case {run.fault.case}: {run.fault.message}"
            elif spec.fault and not run.fault:
                what = f"its fault {spec.fault} was not caught"
            else:
                continue
            message = f'"{name}" on {record.place}: {what}'
            yield evidence.snippet.finding(
                name, "failed-variant", message, "fix it and measure again"
            )


def assess(root: Path) -> Assessment:
    """Of the wiki's own pages and snippets. Readers get `joined.assess_for_readers`."""
    return assess_wiki(load_wiki(root))


def assess_wiki(wiki: Wiki) -> Assessment:
    unreadable: list[Finding] = []
    evidence = {name: load_snippet_evidence(s, unreadable) for name, s in wiki.snippets.items()}
    return Assessment(wiki, evidence, unreadable)
