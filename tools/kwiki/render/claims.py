"""How a claim reads, in a sentence and in a list."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import get_args

from kwiki.evidence.verdict import PROVEN, Result, Status, Verdict
from kwiki.model.claim import Compiled, ErrorBound, Refutation
from kwiki.render.text import listed

# Two cards of one model can differ by this much, so a smaller difference tells a reader nothing.
ALIKE = 1.03


def claim_phrase(verdict: Verdict, implied_gpus: Collection[str] = ()) -> str:
    """Plain text for `{{claim:id}}`. Anything short of proven says so.

    A figure that holds on all of `implied_gpus`, which the page names once, stands without them.
    """
    kind, results = verdict.claim.kind, verdict.results
    if verdict.status == "unmeasured":
        where = f" on {verdict.gaps_text}" if verdict.gaps_text else ""
        text = f"(unmeasured{where}; predicted {verdict.bound_text})"
    elif verdict.status == "stale":
        text = "(stale: the code changed after it was measured)"
    elif verdict.status == "compiled" and isinstance(kind, Compiled) and not kind.needs_bound:
        targets = listed(str(result.target) for result in results)
        text = f"{'rejected' if kind.rejects else 'compiled'} for {targets}"
    elif verdict.status == "reported":
        text = f"{verdict.value_text()} (reported)"
    elif verdict.status == "emulated":
        text = f"{_figure(verdict, results[0])} (emulated)"
    elif verdict.status not in PROVEN:
        text = f"{_figures(verdict, results)} ({verdict.status})"
    elif _is_true_of_all(verdict, implied_gpus):
        figure = _figure(verdict, _least_favourable(verdict, results))
        text = figure + _conditions(results)
    else:
        text = _figures(verdict, results)
    return f"{text} (but {_figures(verdict, verdict.outside)})" if verdict.outside else text


def _figure(verdict: Verdict, result: Result) -> str:
    estimate, caught = result.estimate, verdict.claim.caught
    if caught and caught.says and result.status in ("measured", "emulated"):
        # The claim is about the message, and the runner's code for it would only distract.
        return "reproduced"
    return verdict.number_text(estimate.value, is_rounded=True) if estimate else result.detail


def _conditions(results: Sequence[Result]) -> str:
    words = dict.fromkeys(word for result in results for word in result.conditions)
    return f" ({', '.join(words)})" if words else ""


def _least_favourable(verdict: Verdict, results: Sequence[Result]) -> Result:
    """The lowest speed, or the largest error."""
    choose = max if isinstance(verdict.claim.kind, ErrorBound) else min
    return choose(results, key=lambda each: each.estimate.value if each.estimate else 0)


def _agree(verdict: Verdict, results: Sequence[Result]) -> bool:
    """Measurements may differ a little. What a compiler counts is exact."""
    if len({each.conditions for each in results}) > 1:
        return False
    if len({_figure(verdict, each) for each in results}) == 1:
        return True
    values = [each.estimate.value for each in results if each.estimate and each.gpu]
    return len(values) == len(results) and max(values) <= ALIKE * min(values)


def _is_true_of_all(verdict: Verdict, implied_gpus: Collection[str]) -> bool:
    if verdict.claim.needs_gpu:
        ran_on = {result.gpu for result in verdict.results}
        if len(ran_on) < 2 or ran_on != set(implied_gpus) or verdict.no_value_on:
            return False
    return _agree(verdict, verdict.results)


def _figures(verdict: Verdict, results: Sequence[Result]) -> str:
    """Such as `1.49x on H100 and 1.60x on H200`. Places that agree share a figure."""
    groups: list[list[Result]] = []
    for result in results:
        if group := next((each for each in groups if _agree(verdict, [*each, result])), None):
            group.append(result)
        else:
            groups.append([result])
    differ = len({each.conditions for each in results}) > 1

    def phrase(group: Sequence[Result]) -> str:
        places = listed(filter(None, (each.place for each in group)))
        figure = _figure(verdict, _least_favourable(verdict, group))
        return figure + (f" on {places}" if places else "") + (_conditions(group) if differ else "")

    return listed(map(phrase, groups)) + ("" if differ else _conditions(results))


def status_counts(verdicts: Iterable[Verdict]) -> dict[Status, int]:
    """From the strongest status to the worst."""
    counts = Counter(verdict.status for verdict in verdicts)
    return {status: counts[status] for status in reversed(get_args(Status)) if counts[status]}


def status_phrase(verdict: Verdict) -> str:
    """The status, and any architecture or GPU that the claim covers but has not run on."""
    missing = verdict.gaps_text
    if not missing or verdict.status == "stale":
        return verdict.status
    if verdict.status == "unmeasured":
        return f"unmeasured on {missing}"
    return f"{verdict.status} (unmeasured on {missing})"


def refuted_statement(verdict: Verdict) -> str | None:
    refutes = verdict.claim.refutes
    return refutes.statement if isinstance(refutes, Refutation) else None
