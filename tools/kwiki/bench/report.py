"""What `bench` found, as data. Its JSON is these classes as they stand."""

import statistics
from dataclasses import dataclass, field

from kwiki.bench.contest import AGAINST, Contest
from kwiki.build import extensions
from kwiki.build.pipeline import SnippetBuild
from kwiki.build.toolchain import find_toolchain
from kwiki.corpus.gpus import peak_flops_per_clock, rate_per_clock
from kwiki.diagnose.diagnosis import Diagnosis
from kwiki.evidence import stats
from kwiki.evidence.measurements import Measurement, measurements
from kwiki.evidence.stats import Estimate
from kwiki.model.evidence import Gpu, GpuRecord, Launch
from kwiki.runner.packages import install_command

# Two builds of one source can differ by this much, though each is timed far more finely.
SMALLEST_DIFFERENCE = 1.005
# Starting a graph takes a few microseconds, which a shorter sample does not hide.
SHORT_SAMPLE_US = 100
WIDE_TOLERANCE = 0.03


@dataclass(frozen=True)
class Comparison:
    name: str
    speedup: Estimate
    verdict: str


@dataclass(frozen=True)
class Roof:
    bound: str
    fraction: float


@dataclass(frozen=True)
class CaseReport:
    case: str
    time_us: Estimate
    rate: float
    unit: str
    cache: str
    clock_mhz: int
    host_us: float | None
    roof: Roof | None
    vendor: Comparison | None
    wiki: Comparison | None
    against: Comparison | None


@dataclass(frozen=True)
class Reading:
    page: str
    title: str
    why: str


@dataclass
class KernelReport:
    name: str
    correct: bool | None = None
    """None until a GPU has run it."""
    fault: dict[str, str | None] | None = None
    errors: dict[str, dict[str, float]] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)
    resources: dict[str, int] | None = None
    warnings: list[str] = field(default_factory=list)
    cases: list[CaseReport] = field(default_factory=list)
    against: Comparison | None = None
    """The geometric mean over the cases."""
    read_next: list[Reading] = field(default_factory=list)


@dataclass(frozen=True)
class ToolReport:
    tool: str
    passed: bool
    output: str
    file: str | None = None


@dataclass
class Report:
    problem: str
    architecture: str
    gpu: str | None
    kernels: list[KernelReport]
    notes: list[str] = field(default_factory=list)
    profile: ToolReport | None = None
    sanitizer: ToolReport | None = None
    diagnosis: Diagnosis | None = None
    """Of the profile."""
    compiler: str | None = None
    """The nvcc that built any of the contenders."""
    emulated: bool = False
    """The GPU runs a model of the architecture, so `correct` holds only under that."""

    @property
    def passed(self) -> bool:
        tools = (tool for tool in (self.profile, self.sanitizer) if tool)
        return all(k.correct is not False for k in self.kernels) and all(t.passed for t in tools)


def verdict_of(speedup: Estimate) -> str:
    if speedup.low > SMALLEST_DIFFERENCE:
        return "faster"
    return "slower" if speedup.high < 1 / SMALLEST_DIFFERENCE else "within noise"


def roof_of(row: Measurement, gpu: Gpu, flops_per_clock: int | None) -> Roof | None:
    """The least time that the hardware allows, over the time taken."""
    work, least_s = row.timing.work, {}
    if flops_per_clock and "flops" in work:
        least_s["compute"] = work["flops"] / gpu.peak_per_s(flops_per_clock)
    if row.timing.cache == "cold" and "bytes" in work and gpu.dram_bytes_per_s:
        least_s["memory"] = work["bytes"] / gpu.dram_bytes_per_s
    bound = max(least_s, key=least_s.__getitem__, default=None)
    return Roof(bound, least_s[bound] * 1e6 / row.time_us.value) if bound else None


def _against_best(record: GpuRecord, row: Measurement, names: list[str]) -> Comparison | None:
    runs = {name: record.variants[name] for name in names if name in record.variants}
    timings = {name: run.timings[row.case] for name, run in runs.items() if row.case in run.timings}
    if not timings:
        return None
    best = min(timings, key=lambda name: statistics.median(timings[name].samples_us))
    speedup = stats.speedup(record, row.case, row.timing, timings[best])
    return Comparison(best.partition(":")[2], speedup, verdict_of(speedup))


def _add_run(kernel: KernelReport, contest: Contest, record: GpuRecord) -> None:
    run = record.variants[kernel.name]
    kernel.correct = run.fault is None and bool(run.errors)
    kernel.fault = run.fault.model_dump() if run.fault else None
    kernel.errors, kernel.refused = run.errors, run.refusals
    if run.untimed:
        kernel.warnings.append(f"it was checked but not timed: {run.untimed}")
    if kernel.resources is not None and run.launches:
        kernel.resources["dynamic_shared_bytes"] = max(e.dynamic_shared_bytes for e in run.launches)

    namesake = AGAINST + kernel.name
    others = [namesake] if namesake in contest.against else contest.against
    peak = peak_flops_per_clock(contest.snippet.variants[kernel.name], record.gpu.architecture)
    for row in measurements(record, record.variants, variants=[kernel.name]):
        best = contest.wiki_best.get(row.case)
        # A task's work names the unit that may do it.
        units = (key.removesuffix("_flops") for key in row.timing.work if key.endswith("_flops"))
        rate = peak or rate_per_clock(next(units, None), record.gpu.architecture)
        kernel.cases.append(
            CaseReport(
                row.case,
                row.time_us,
                *row.rate,
                cache=row.timing.cache,
                clock_mhz=row.clock_mhz,
                host_us=row.timing.host_us,
                roof=roof_of(row, record.gpu, rate),
                vendor=_against_best(record, row, contest.vendors),
                wiki=_against_best(record, row, [f"wiki:{best.name}"] if best else []),
                against=_against_best(record, row, others),
            )
        )
    if compared := [case.against for case in kernel.cases if case.against]:
        overall = stats.geomean([each.speedup for each in compared])
        names = ", ".join(dict.fromkeys(each.name for each in compared))
        kernel.against = Comparison(names, overall, verdict_of(overall))


def _narrow_resources(kernel: KernelReport, build: SnippetBuild, launches: list[Launch]) -> None:
    """A file's other kernels must not be charged to this launcher, once it is known what it ran."""
    reports = [
        report
        for binary in build.binaries.get(kernel.name, {}).values()
        for symbol, report in binary.kernels.items()
        if any(symbol.startswith(launch.kernel) for launch in launches)
    ]
    if reports and kernel.resources:
        kernel.resources = {key: max(getattr(r, key) for r in reports) for key in kernel.resources}


def _short_samples(contest: Contest, record: GpuRecord) -> list[str]:
    """The cases in which too few copies of the written inputs fit to fill a sample."""
    rows = measurements(record, record.variants, variants=contest.yours)
    short = (r for r in rows if r.time_us.value * r.timing.calls_per_sample < SHORT_SAMPLE_US)
    return list(dict.fromkeys(row.case for row in short))


def _derivation(record: GpuRecord) -> list[str]:
    figures = [each for run in record.variants.values() for each in run.errors.items()]
    if not figures:
        return []
    allowed = max(each["tolerance"] for _, each in figures)
    notes = [
        f"The reference's own error sets the tolerance, at most {allowed:.2g}. Bytes and FLOPs "
        "are the reference's, so an answer that needs fewer can pass the roof."
    ]
    if allowed > WIDE_TOLERANCE:
        notes.append(
            f"An answer that is {allowed:.0%} off can pass. If the reference rounds between its "
            "steps, have it compute in FP32 for a tighter check."
        )
    if fixed := dict.fromkeys(case for case, each in figures if not each["redrawn"]):
        notes.append(
            f"The inputs of {', '.join(fixed)} never change, so a remembered answer would pass."
        )
    if rough := dict.fromkeys(case for case, each in figures if not each["float64"]):
        notes.append(
            f"The reference cannot run in float64 on {', '.join(rough)}, "
            "so answers were compared with its own result."
        )
    return notes


def make_report(
    contest: Contest, build: SnippetBuild, architecture: str, record: GpuRecord | None
) -> Report:
    assert contest.snippet.problem
    report = Report(
        contest.snippet.problem.id, architecture, record.gpu.name if record else None, []
    )
    if any(contest.snippet.variants[name].uses_nvcc for name in build.binaries):
        report.compiler = str(find_toolchain())
    for name in contest.yours:
        kernel = KernelReport(name, warnings=[each.message for each in build.flaws.get(name, [])])
        if extensions.is_extension(variant := contest.snippet.variants[name]):
            kernel.warnings += dict.fromkeys(extensions.warnings_about(variant))
        for facts in build.facts.get(name, {}).values():
            kernel.resources = {k: v for k, v in facts.model_dump().items() if isinstance(v, int)}
        if record and name in record.variants:
            _narrow_resources(kernel, build, record.variants[name].launches)
            _add_run(kernel, contest, record)
        report.kernels.append(kernel)
    for name, run in record.variants.items() if record else ():
        if run.fault and name not in contest.yours:
            what = f"{run.fault.code} in {run.fault.case}: {run.fault.message}"
            report.notes.append(f"No comparison with {name}: {what}")
    for name, lack in record.absent.items() if record else ():
        report.notes.append(f"No comparison with {name}, which needs: {install_command(lack)}")
    if record and contest.snippet.problem.task:
        report.notes += _derivation(record)
    if record and record.emulates:
        report.notes.append(
            "This ran under a software model, which says nothing of speed and misses some "
            "mistakes: see `kwiki show technique-testing-blackwell`."
        )
    if record and not any(contest.snippet.variants[name].hard_cases for name in contest.yours):
        report.notes.append("No hard data was checked, only the problem's ordinary inputs.")
    is_in_place = contest.snippet.problem.constants.IN_PLACE
    if record and is_in_place and (short := _short_samples(contest, record)):
        report.notes.append(
            f"The samples of {', '.join(short)} last under {SHORT_SAMPLE_US} us, so the times "
            "include a share of the graph's launch. Smaller tensors allow more calls in a sample."
        )
    return report
