"""Puts a user's code and its rivals into one snippet, so that one run times them all."""

from dataclasses import dataclass, replace

from kwiki.bench.rivals import WikiBest, same_problem, vendor_variants, wiki_best, wiki_variants
from kwiki.bench.subject import Subject
from kwiki.build.pipeline import SnippetBuild
from kwiki.corpus.problems import Problem
from kwiki.corpus.snippets import ResolvedVariant, Snippet
from kwiki.corpus.yaml_reader import Document
from kwiki.evidence.assessment import Assessment
from kwiki.evidence.store import Evidence
from kwiki.findings import UsageError
from kwiki.model.evidence import GpuRecord
from kwiki.model.snippet import Manifest

SNIPPET_NAME = "bench"
AGAINST = "against:"


@dataclass(frozen=True)
class Contest:
    snippet: Snippet
    yours: list[str]
    against: list[str]
    vendors: list[str]
    wiki_best: dict[str, WikiBest]
    related_snippets: set[str]
    """The wiki's snippets for the same problem."""

    def was_run_in(self, record: GpuRecord) -> bool:
        return set(self.yours) <= Evidence(self.snippet).current_runs(record).keys()

    def drop_unbuilt_rivals(self, build: SnippetBuild) -> list[str]:
        """Says why for each. The user's own code is not optional, so its lack is raised."""
        notes = []
        for name in list(self.snippet.variants):
            lack = build.unbuilt.get(name)
            if name in self.yours + self.against:
                if lack:
                    raise lack
            elif lack or any(each.code == "compile-error" for each in build.flaws.get(name, [])):
                flaw = build.flaws.pop(name)[0]
                why = f"{lack.message}; {lack.fix}" if lack else f"{flaw.code}: {flaw.message}"
                notes.append(f"No comparison with {name}: {why}.")
                del self.snippet.variants[name]
        return notes

    def only_checked(self, cases: list[str]) -> "Contest":
        """For the model: without rivals, and with these cases beside the check cases."""
        own = (self.snippet.variants[name] for name in self.yours)
        variants = {
            each.name: replace(each, check_cases=[*dict.fromkeys(each.check_cases + cases)])
            for each in own
        }
        snippet = replace(self.snippet, variants=variants)
        return replace(self, snippet=snippet, vendors=[], wiki_best={})

    def add_hard_data(self, has_own_cases: bool) -> None:
        for name in self.yours:
            variant = self.snippet.variants[name]
            hard_cases = _hard_cases(variant, has_own_cases)
            self.snippet.variants[name] = replace(variant, hard_cases=hard_cases)


def arrange(
    assessment: Assessment,
    subject: Subject,
    other: Subject | None,
    architecture: str,
    cases: list[str],
    check_cases: list[str],
) -> Contest:
    """Empty lists of cases leave the manifest's or the problem's in place."""
    problem = subject.problem
    for case in (*cases, *check_cases):
        if problem.parameters(case) is None:
            raise UsageError(f'"{case}" is not a case of {problem.id}', problem.case_help)

    def entered(variant: ResolvedVariant, prefix: str, timed: list[str]) -> ResolvedVariant:
        return replace(
            variant,
            name=prefix + variant.name,
            problem=problem,
            cases=list(dict.fromkeys(timed)),
            check_cases=check_cases or variant.check_cases,
            may_refuse=True,
            hard_cases=[],
            spec=variant.spec.model_copy(update={"refuses": _refusable(problem, variant)}),
        )

    yours = [entered(variant, "", cases or variant.cases) for variant in subject.variants]
    timed = list(dict.fromkeys(case for variant in yours for case in variant.cases))
    if not timed and not any(variant.check_cases for variant in yours):
        raise UsageError(f"{problem.id} has no cases", "pass --case")
    against = [entered(variant, AGAINST, timed) for variant in other.variants] if other else []
    shared = yours[0].shared
    vendors = vendor_variants(assessment, problem, shared, timed)
    best = wiki_best(assessment, problem, architecture, timed)

    variants = [*yours, *against, *vendors, *wiki_variants(best, problem)]
    manifest = Manifest.model_validate({"title": subject.path.name, "timing": subject.timing})
    snippet = Snippet(SNIPPET_NAME, manifest, Document(subject.path), shared, problem, timed)
    snippet.variants = {variant.name: variant for variant in variants}
    related = {evidence.snippet.name for evidence in same_problem(assessment, problem)}
    return Contest(snippet, _names(yours), _names(against), _names(vendors), best, related)


def _refusable(problem: Problem, variant: ResolvedVariant) -> list[str]:
    """Hard cases need no listing here, where any case may be refused."""
    return [case for case in variant.spec.refuses if problem.parameters(case) is not None]


def _hard_cases(variant: ResolvedVariant, has_own_cases: bool) -> list[str]:
    """Code with check cases of its own may be meant for no other shapes, so it keeps to those."""
    problem = variant.problem
    assert problem
    has_own_checks = variant.check_cases != problem.constants.CHECK_CASES
    own = variant.cases[:1] if has_own_cases or has_own_checks else []
    if has_own_checks and not variant.spec.hard_data:
        return problem.in_every_family(list(dict.fromkeys(variant.check_cases + own)))
    return list(dict.fromkeys(problem.in_every_family(own) + problem.hard_cases))


def _names(variants: list[ResolvedVariant]) -> list[str]:
    return [variant.name for variant in variants]
