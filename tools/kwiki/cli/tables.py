"""The tables that commands print."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from kwiki.build.pipeline import SnippetBuild
from kwiki.cli.output import count, print_table, say
from kwiki.evidence import stats
from kwiki.evidence.measurements import measurements
from kwiki.evidence.verdict import Verdict, format_number, format_ratio
from kwiki.model.evidence import GpuRecord, VariantRun


def brief_value(verdict: Verdict | None) -> str:
    """For `verify`, where a list of targets would crowd out the rest of the table."""
    if verdict is None or not verdict.shown_results:
        return "-"
    if verdict.status == "compiled" and verdict.results[0].estimate is None:
        return f"holds on {count(len(verdict.results), 'target')}"
    return verdict.value_text(with_interval=False)


def tally(verdicts: Sequence[Verdict]) -> str:
    counts = Counter(verdict.status for verdict in verdicts).most_common()
    parts = ", ".join(f"{number} {status}" for status, number in counts)
    return count(len(verdicts), "claim") + (f": {parts}." if parts else ".")


def print_builds(builds: Iterable[SnippetBuild]) -> None:
    rows = [
        (f"{build.snippet.name}/{name}", target, "rejected, as expected", "", "")
        if facts.error
        else (
            f"{build.snippet.name}/{name}",
            target,
            str(facts.registers),
            str(facts.spill_store_bytes),
            str(facts.shared_bytes),
        )
        for build in builds
        for name, targets in build.facts.items()
        if not build.snippet.variants[name].spec.probe
        for target, facts in targets.items()
    ]
    if rows:
        print_table(("variant", "target", "registers", "spill bytes", "static shared bytes"), rows)
        say("")


def print_record(record: GpuRecord, runs: Mapping[str, VariantRun], over: str | None) -> None:
    """Everything that one run of one snippet found."""
    manner = f"emulating {record.emulates}" if record.emulates else record.timing
    say(f"{record.snippet} on {record.gpu.name} ({manner})")
    rows = []
    for row in measurements(record, runs, over):
        time, ratio = row.time_us, row.speedup
        rows.append(
            (
                row.case,
                row.variant,
                f"{time.value:.5g} ({time.low:.5g} to {time.high:.5g})",
                f"{format_number(row.rate[0])} {row.rate[1]}",
                f"{format_ratio(ratio.value)}x ({ratio.low:.3f} to {ratio.high:.3f})"
                if ratio
                else "",
                str(row.clock_mhz),
                format_number(row.rel_l2),
                row.timing.cache,
            )
        )
    if rows:
        print_table(("case", "variant", "us", "rate", f"over {over}", "MHz", "error", "L2"), rows)
        worst = max(stats.noise(record, row[0]) for row in rows)
        say(f"Two timings of one kernel differed by at most {worst - 1:.2%}.")
    for name, run in runs.items():
        if run.fault:
            say(f"{name}, {run.fault.case}: {run.fault.code}: {run.fault.message}")
        for case, figures in run.errors.items():
            if not run.timings or len(figures) > 2:
                say(f"{name}, {case}: " + ", ".join(f"{k} {v:.4g}" for k, v in figures.items()))
        for case, reason in run.refusals.items():
            say(f"{name} refuses {case}: {reason}")
    say("")
