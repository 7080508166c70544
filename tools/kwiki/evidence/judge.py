"""Derives each claim's status from the evidence."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import get_args

from kwiki.corpus.claim_rules import flaws, shared_cases
from kwiki.corpus.pages import Page
from kwiki.corpus.snippets import Snippet
from kwiki.corpus.wiki import Wiki
from kwiki.evidence import opcodes, stats
from kwiki.evidence.stats import Estimate
from kwiki.evidence.store import Evidence
from kwiki.evidence.verdict import Result, Status, Verdict, covers
from kwiki.findings import suggest
from kwiki.model.base import architecture_of
from kwiki.model.claim import (
    HOST_COST,
    Bound,
    Caught,
    Claim,
    Compiled,
    Computed,
    ErrorBound,
    Fraction,
    Race,
    Reported,
)
from kwiki.model.evidence import CompileFacts, GpuRecord, Timing
from kwiki.runner.packages import install_command


class _Unprovable(Exception):
    """The record lacks a figure that the claim names."""


def judge(wiki: Wiki, page: Page, claim: Claim, evidence: Mapping[str, Evidence]) -> Verdict:
    blank = Verdict(claim, page, "unmeasured")
    kind, found = claim.kind, evidence.get(claim.snippet or "")
    if flaw := next(flaws(wiki, claim), None):
        return replace(blank, detail=flaw[2])
    if isinstance(kind, Reported):
        estimate = Estimate.exact(kind.value) if isinstance(kind.value, float) else None
        detail = f"{kind.source}, {kind.locator}"
        return replace(
            blank, status="reported", results=[Result("reported", None, estimate)], detail=detail
        )
    if found is None or not set(claim.variants) <= set(found.snippet.variants):
        return replace(blank, detail="its snippet has errors")
    if isinstance(kind, Computed):
        return _judge_computed(blank, kind, found)
    if isinstance(kind, Compiled):
        return _judge_compiled(blank, kind, found)
    if any(found.snippet.variants[name].needs_model for name in claim.variants):
        return _judge_emulated(replace(blank, is_about_model=True), found)
    verdict = _judge_on_gpus(blank, found)
    return _judge_emulated(verdict, found) if verdict.status == "unmeasured" else verdict


def _status_of(estimate: Estimate, bound: Bound, proven: Status) -> Status:
    lowest = -math.inf if bound.limits[0] is None else bound.limits[0]
    highest = math.inf if bound.limits[1] is None else bound.limits[1]
    if lowest <= estimate.low and estimate.high <= highest:
        return proven
    return "failed" if estimate.high < lowest or estimate.low > highest else "inconclusive"


def _from_results(blank: Verdict, results: list[Result]) -> Verdict:
    worst = min(results, key=lambda result: get_args(Status).index(result.status))
    detail = ""
    if worst.status == "failed":
        found = blank.result_text(worst)
        detail = f"found {found}, against {blank.bound_text}" if worst.estimate else found
        others = [each for each in results if each.gpu and each is not worst]
        detail = blank.with_outside("; ".join([detail, *map(blank.result_text, others)]))
    return replace(blank, status=worst.status, results=results, detail=detail)


def _without_results(blank: Verdict, was_recorded: bool) -> Verdict:
    if was_recorded:
        return replace(blank, status="stale", detail="the code changed after it was recorded")
    return blank


def _judge_computed(blank: Verdict, kind: Computed, evidence: Evidence) -> Verdict:
    host, computed = evidence.host, evidence.current_values(kind.program)
    if host is None or computed is None:
        return _without_results(blank, host is not None and kind.program in host.computed)
    if kind.value not in computed.values:
        detail = f'the program prints no "{kind.value}"; {suggest(kind.value, computed.values)}'
        return _from_results(blank, [Result("failed", detail=detail)])
    estimate = Estimate.exact(computed.values[kind.value])
    status = _status_of(estimate, kind, "computed")
    return _from_results(blank, [Result(status, estimate=estimate, date=str(host.date))])


def _judge_compiled(blank: Verdict, kind: Compiled, evidence: Evidence) -> Verdict:
    host, compiled = evidence.host, evidence.current_compile(kind.variant)
    if host is None or compiled is None:
        return _without_results(blank, host is not None and kind.variant in host.compiled)
    declared, covered = evidence.snippet.variants[kind.variant].targets, blank.claim.architectures
    targets = kind.targets or [t for t in declared if not covered or architecture_of(t) in covered]
    if not targets or not set(targets) <= set(compiled.targets):
        return blank
    results = [
        replace(
            _compiled_result(kind, compiled.targets[target]), target=target, date=str(host.date)
        )
        for target in targets
    ]
    return _from_results(blank, results)


def _compiled_result(kind: Compiled, facts: CompileFacts) -> Result:
    if kind.rejects and kind.rejects in (facts.error or ""):
        return Result("compiled", detail="rejected")
    if kind.rejects or facts.error:
        return Result(
            "failed", detail=f"rejected with: {facts.error}" if facts.error else "accepted"
        )
    if not facts.opcodes:
        # Else "lacks" and "no spills" would hold of nothing at all.
        return Result("failed", detail="no kernel of this variant is in the binary")

    wrong = [f"no {each}" for each in kind.has if not opcodes.count(each, facts.opcodes)]
    wrong += [f"has {each}" for each in kind.lacks if opcodes.count(each, facts.opcodes)]
    wrong += [f"no note {kind.note}"] if kind.note and kind.note not in facts.notes else []
    if wrong:
        return Result("failed", detail=", ".join(wrong))
    if kind.metric or kind.count:
        value = (
            getattr(facts, kind.metric)
            if kind.metric
            else opcodes.count(str(kind.count), facts.opcodes)
        )
        return Result(
            _status_of(Estimate.exact(value), kind, "compiled"), None, Estimate.exact(value)
        )
    return Result("compiled", detail="confirmed")


def _judge_on_gpus(blank: Verdict, evidence: Evidence) -> Verdict:
    claim = blank.claim
    variants = [evidence.snippet.variants[name] for name in claim.variants]
    results, outside, no_value_on, measured_on, was_recorded = [], [], [], set(), False
    lacking: list[str] = []
    for model, record in evidence.gpus.items():
        architecture, is_covered = record.gpu.architecture, covers(claim, record)
        if not all(variant.runs_on(architecture) for variant in variants):
            continue
        current = evidence.current_runs(record)
        if missing := [name for name in claim.variants if name not in current]:
            no_value_on.append(model)
            lacking += [each for name in missing for each in record.absent.get(name, ())]
            was_recorded |= is_covered and any(name in record.variants for name in missing)
            continue
        result = replace(_gpu_result(claim, evidence, record), gpu=model, date=str(record.date))
        if is_covered:
            results.append(result)
            measured_on.add(architecture)
        else:
            outside.append(replace(result, is_outside=True))

    built_for = [architecture_of(target) for variant in variants for target in variant.targets]
    covered: list[str] = list(claim.architectures)
    covered = covered or [a for a in built_for if all(v.runs_on(a) for v in variants)]
    unmeasured_on = [a for a in dict.fromkeys(covered) if a not in measured_on]
    blank = replace(blank, unmeasured_on=unmeasured_on, outside=outside, no_value_on=no_value_on)
    if lacking:
        blank = replace(blank, detail=f"its baseline needs: {install_command(lacking)}")
    return _from_results(blank, results) if results else _without_results(blank, was_recorded)


def _emulated_cases(claim: Claim, kind: ErrorBound, snippet: Snippet) -> list[str]:
    """A claim that names its cases needs them all. The model's rounding is not a vendor's."""
    variants = [snippet.variants[name] for name in claim.variants]
    wanted = kind.cases or shared_cases(claim, snippet)
    cases = [case for case in wanted if all(case in each.emulated_cases for each in variants)]
    is_partial = kind.cases and cases != kind.cases
    needs_gpu = kind.metric == HOST_COST or kind.metric.startswith("vendor_")
    return [] if is_partial or needs_gpu else cases


def _judge_emulated(unmeasured: Verdict, evidence: Evidence) -> Verdict:
    """For a claim that no GPU has a say in. The model has none on speed, or on a named GPU."""
    claim, kind = unmeasured.claim, unmeasured.claim.kind
    cases = _emulated_cases(claim, kind, evidence.snippet) if isinstance(kind, ErrorBound) else []
    if claim.gpus or not (cases or isinstance(kind, Caught)):
        return unmeasured
    for record in evidence.emulated.values():
        is_covered = record.architecture in (claim.architectures or [record.architecture])
        if not (is_covered and set(claim.variants) <= record.variants.keys()):
            continue
        blank = replace(unmeasured, is_about_model=True)
        if not set(claim.variants) <= evidence.current_runs(record).keys():
            return _without_results(blank, was_recorded=True)
        result = _gpu_result(claim, evidence, record, cases)
        status: Status = "emulated" if result.status == "measured" else result.status
        result = replace(result, status=status, model=record.place, date=str(record.date))
        return _from_results(blank, [result])
    return unmeasured


def _gpu_result(
    claim: Claim, evidence: Evidence, record: GpuRecord, cases: Sequence[str] = ()
) -> Result:
    kind = claim.kind
    if isinstance(kind, Caught):
        fault = record.variants[kind.variant].fault
        if fault and evidence.snippet.variants[kind.variant].spec.declares(fault.code):
            if kind.says and kind.says not in fault.message:
                return Result("failed", detail=f"caught, but it says: {fault.message}")
            return Result("measured", detail=f"caught as {fault.code}")
        return Result("failed", detail=f"reported as {fault.code}" if fault else "not caught")
    for name in claim.variants:
        if fault := record.variants[name].fault:
            return Result("failed", detail=f"{name} is at fault ({fault.code})")

    assert isinstance(kind, Race | ErrorBound)
    cases = cases or kind.cases or shared_cases(claim, evidence.snippet)
    conditions: tuple[str, ...] = ()
    try:
        if isinstance(kind, ErrorBound) and kind.metric == HOST_COST:
            estimate = Estimate.exact(_host_cost(kind, record, cases))
        elif isinstance(kind, ErrorBound):
            estimate = Estimate.exact(max(_error(kind, record, case) for case in cases))
        else:
            ratios = [_ratio(claim, kind, record, case) for case in cases]
            estimate = stats.aggregate(kind.aggregate, ratios)
            timings = [record.variants[n].timings[case] for n in claim.variants for case in cases]
            conditions += ("warm L2",) if any(each.cache == "warm" for each in timings) else ()
            conditions += ("sustained",) if record.timing == "sustained" else ()
    except _Unprovable as error:
        return Result("failed", detail=str(error))
    return Result(_status_of(estimate, kind, "measured"), None, estimate, conditions=conditions)


def _host_cost(kind: ErrorBound, record: GpuRecord, cases: Sequence[str]) -> float:
    timings = record.variants[kind.variant].timings
    costs = [each.host_us for case, each in timings.items() if case in cases]
    if not (measured := [cost for cost in costs if cost is not None]):
        raise _Unprovable(f"{kind.variant} has no launcher that was timed on a short case")
    return max(measured)


def _error(kind: ErrorBound, record: GpuRecord, case: str) -> float:
    def figure(variant: str) -> float:
        figures = record.variants[variant].errors.get(case, {})
        if kind.metric not in figures:
            raise _Unprovable(f'{variant} has no metric "{kind.metric}" for {case}')
        return figures[kind.metric]

    if kind.over is None:
        return figure(kind.variant)
    if figure(kind.over) == 0 and figure(kind.variant) > 0:
        raise _Unprovable(f"{kind.over} is exact for {case}, so there is no ratio")
    return figure(kind.variant) / figure(kind.over) if figure(kind.over) else 1.0


def _ratio(claim: Claim, kind: Race, record: GpuRecord, case: str) -> Estimate:
    def timing(variant: str) -> Timing:
        if case not in record.variants[variant].timings:
            raise _Unprovable(f"{variant} was not timed on {case}")
        return record.variants[variant].timings[case]

    def amount(each: Timing) -> float:
        if not isinstance(kind, Fraction):
            return 1.0
        if not each.work.get(kind.rate):
            raise _Unprovable(f"its problem counts no {kind.rate}")
        return each.work[kind.rate]

    ours, *rivals = map(timing, claim.variants)
    best = max(rivals, key=lambda rival: amount(rival) / statistics.median(rival.samples_us))
    return stats.speedup(record, case, ours, best).scaled(amount(ours) / amount(best))
