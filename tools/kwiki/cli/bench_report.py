"""What `bench` prints."""

from collections.abc import Iterator

from kwiki.bench.report import CaseReport, Comparison, KernelReport, Report
from kwiki.cli.output import count, print_table, say
from kwiki.diagnose.text import diagnosis_text
from kwiki.evidence.verdict import format_number, format_ratio
from kwiki.runner.families import split_hard_case


def _ratio(comparison: Comparison | None) -> str:
    return f"{format_ratio(comparison.speedup.value)}x {comparison.name}" if comparison else "-"


def _row(case: CaseReport) -> list[str]:
    time = case.time_us
    return [
        case.case + (" (warm L2)" if case.cache == "warm" else ""),
        f"{time.value:.5g} ({time.low:.5g} to {time.high:.5g})",
        f"{format_number(case.rate)} {case.unit}",
        _ratio(case.vendor),
        _ratio(case.wiki),
        f"{case.roof.fraction:.0%} of {case.roof.bound}" if case.roof else "-",
        f"{format_ratio(case.against.speedup.value)}x, {case.against.verdict}"
        if case.against
        else "",
    ]


def _headline(kernel: KernelReport) -> str:
    if kernel.fault:
        hard = split_hard_case(kernel.fault["case"] or "")
        place = "{} with hard data of the family {}".format(*hard) if hard else kernel.fault["case"]
        return "WRONG on {}: {code}: {message}".format(place, **kernel.fault)
    if kernel.correct:
        return " ".join(_passes(kernel.errors))
    return "not run" if kernel.correct is None else "it refused every case"


def _passes(errors: dict[str, dict[str, float]]) -> Iterator[str]:
    hard = {case: each["vendor_ratio"] for case, each in errors.items() if "vendor_ratio" in each}
    if plain := {case: each["rel_l2"] for case, each in errors.items() if case not in hard}:
        cases = f"{count(len(plain), 'case')} ({', '.join(plain)})"
        yield f"correct on {cases}, with an error of at most {format_number(max(plain.values()))}."
    if hard:
        worst = max(hard, key=hard.__getitem__)
        yield (
            f"It passes {count(len(hard), 'hard case')}; at worst its error is "
            f"{format_ratio(hard[worst])}x the vendor's, on {worst}."
        )


def _print_kernel(kernel: KernelReport) -> None:
    say(f"{kernel.name}: {_headline(kernel)}")
    for case, reason in kernel.refused.items():
        say(f"Refused {case}: {reason}")
    if resources := kernel.resources:
        shared = resources["shared_bytes"] + resources.get("dynamic_shared_bytes", 0)
        kind = "" if "dynamic_shared_bytes" in resources else "static "
        spills = f"{resources['spill_store_bytes']} bytes of spills"
        say(f"{resources['registers']} registers, {spills}, {shared} bytes of {kind}shared memory.")
    for warning in kernel.warnings:
        say(f"Warning: {warning}")
    if kernel.cases:
        headers = ["case", "us (95% interval)", "rate", "over vendor", "over wiki's best", "roof"]
        print_table([*headers, "against" if kernel.against else ""], map(_row, kernel.cases))
    if costs := [case.host_us for case in kernel.cases if case.host_us is not None]:
        say(f"An eager call costs the host up to {max(costs):.1f} us more than an empty launch.")
    if verdict := kernel.against:
        ratio = verdict.speedup
        interval = f"{ratio.value:.3f}x ({ratio.low:.3f} to {ratio.high:.3f})"
        say(f"Against {verdict.name}: {verdict.verdict}, {interval}.")


def _print_advice(kernel: KernelReport, kernels: list[KernelReport]) -> None:
    first_told = next(each for each in kernels if each.read_next == kernel.read_next)
    if kernel.read_next and first_told is not kernel:
        say(f"Read next: the same pages as for {first_told.name}.")
        return
    for reading in kernel.read_next:
        say(f"Read next: kwiki show {reading.page}  ({reading.why})")


def print_report(report: Report) -> None:
    place = f"on {report.gpu}" if report.gpu else f"for {report.architecture}"
    if report.gpu and report.emulated:
        place = f"for {report.architecture}, emulated {place}"
    built = f", built with {report.compiler}" if report.compiler else ""
    say(f"{report.problem} {place}{built}\n")
    for kernel in report.kernels:
        _print_kernel(kernel)
        _print_advice(kernel, report.kernels)
        say("")
    for tool in filter(None, (report.sanitizer, report.profile)):
        say(f"{tool.tool}: {'done' if tool.passed else 'FAILED'}\n{tool.output}")
        say(f"The full report is {tool.file}\n" if tool.file else "")
    if report.diagnosis:
        say(f"{diagnosis_text(report.diagnosis)}\n")
    for note in report.notes:
        say(note)
