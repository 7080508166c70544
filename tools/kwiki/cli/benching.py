"""The command for a user's own kernel."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from kwiki.cli.options import BundleFolder, Emulate, GpuArchitecture, Json, ResultPath, Root
from kwiki.cli.output import print_findings, print_json, progress_bar
from kwiki.findings import Finding, FindingError, UsageError, suggest
from kwiki.places import cache_folder, find_root

_SANITIZER_TOOLS = ("memcheck", "racecheck", "synccheck", "initcheck")
# Without these a variant cannot be run at all. Other findings of a build are only warnings here.
_FATAL = ("compile-error", "missing-entry")
_LOOSEST_TOLERANCE = 0.4


def _defines(written: list[str]) -> dict[str, bool | int | float | str]:
    for each in written:
        if not re.fullmatch(r"[A-Za-z_]\w*(=.*)?", each, re.ASCII):
            raise UsageError(f'"{each}" is not a macro', "write NAME or NAME=VALUE")
    return {name: value or "1" for name, _, value in (each.partition("=") for each in written)}


def _stop(findings: list[Finding], as_json: bool) -> typer.Exit:
    if as_json:
        print_json({"kernels": [], "findings": [each.as_json() for each in findings]})
    print_findings(findings, Path.cwd(), to_stderr=as_json)
    return typer.Exit(1)


@contextmanager
def _compiling(path: Path, as_json: bool) -> Iterator[None]:
    """Code that does not compile is a finding in either language, not wrong usage."""
    from kwiki.build.pipeline import compile_findings
    from kwiki.build.tools import CompileError

    try:
        yield
    except CompileError as error:
        fallback = Finding(path.resolve(), 1, "", "it does not compile", "correct the code")
        raise _stop(list(compile_findings(error, fallback)), as_json) from error
    except FindingError as error:
        if error.finding.code != "broken-python":
            raise
        raise _stop([error.finding], as_json) from error


def bench(
    context: typer.Context,
    path: Annotated[
        Path, typer.Argument(help="A snippet folder, one .cu or .py file, or a solution in JSON.")
    ],
    problem: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|PATH",
            help="Such as gemm-bf16, your own .py, or a task of KernelBench, SOL-ExecBench, "
            "FlashInfer or GPU MODE.",
        ),
    ] = None,
    reference: Annotated[
        str | None, typer.Option(metavar="FILE", help="A torch function with example inputs.")
    ] = None,
    workloads: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A definition's, if they are not beside it.")
    ] = None,
    tolerance: Annotated[
        float | None, typer.Option(help="Allow at least this relative error in a task.")
    ] = None,
    case: Annotated[
        list[str] | None, typer.Option(help="A shape to check and time, such as 4096x4096x4096.")
    ] = None,
    check_case: Annotated[
        list[str] | None, typer.Option(help="Replaces the ragged shapes that are only checked.")
    ] = None,
    with_hard_data: Annotated[
        bool, typer.Option("--hard-data/--no-hard-data", help="Check the problem's hard data too.")
    ] = True,
    entry: Annotated[
        list[str] | None,
        typer.Option("--entry", "--variant", help="A launcher, function or variant. Default: all."),
    ] = None,
    against: Annotated[
        Path | None, typer.Option(metavar="OTHER", help="Other code, for an A/B verdict.")
    ] = None,
    define: Annotated[
        list[str] | None, typer.Option("--define", "-D", metavar="NAME=VALUE")
    ] = None,
    nvcc_flag: Annotated[list[str] | None, typer.Option(metavar="FLAG")] = None,
    with_profile: Annotated[bool, typer.Option("--profile", help="Run Nsight Compute.")] = False,
    with_sanitizer: Annotated[
        bool, typer.Option("--sanitize", help="Run compute-sanitizer.")
    ] = False,
    sanitizer_tool: Annotated[str, typer.Option(help=", ".join(_SANITIZER_TOOLS))] = "memcheck",
    bundle: BundleFolder = None,
    result: ResultPath = None,
    architecture: GpuArchitecture = None,
    emulate: Emulate = False,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Check and time your own kernel, as the wiki does its own.

    This runs your code with your rights. It is no sandbox.
    """
    from dataclasses import asdict, replace

    from kwiki.bench import inspectors
    from kwiki.bench.advice import pages_to_read
    from kwiki.bench.contest import SNIPPET_NAME, arrange
    from kwiki.bench.rehearsal import rehearse
    from kwiki.bench.report import make_report
    from kwiki.bench.subject import Choices, Question, find_problem, load_subject
    from kwiki.build.nvcc import best_target
    from kwiki.build.pipeline import build_snippets
    from kwiki.cli.bench_report import print_report
    from kwiki.cli.trials import choose_venue
    from kwiki.evidence.joined import assess_for_readers
    from kwiki.measure.local import standing_by, why_no_gpu
    from kwiki.runner.scratch import scratch_folder

    if sanitizer_tool not in _SANITIZER_TOOLS:
        raise UsageError(
            f'"{sanitizer_tool}" is no sanitizer', suggest(sanitizer_tool, _SANITIZER_TOOLS)
        )
    if problem and reference:
        raise UsageError("--problem and --reference both say what to compute", "pass one of them")
    if tolerance is not None and not 0 <= tolerance < _LOOSEST_TOLERANCE:
        fix = "write an error relative to the output's norm, such as 2e-3"
        raise UsageError(f"a tolerance of {tolerance:g} would check nothing", fix)
    venue = choose_venue(SNIPPET_NAME, bundle, result, architecture, emulate)
    if venue.emulate and (against or with_profile or with_sanitizer):
        message = "under the model, --against, --profile and --sanitize would describe the model"
        raise UsageError(message, "leave them out")
    wanted = {inspectors.PROFILER: with_profile, inspectors.SANITIZER: with_sanitizer}
    wanted_tools = [name for name, is_wanted in wanted.items() if is_wanted]
    for name in wanted_tools if venue.device else ():
        inspectors.find_inspector(name)
    may_be_task = bool(reference or (problem and Path(problem).exists()))
    runner = context.with_resource(standing_by(may_be_task)) if venue.device else None

    assessment = assess_for_readers(find_root(root))
    wiki = assessment.wiki
    choices = Choices(venue.architecture, entry or [], _defines(define or []), nvcc_flag or [])
    given = None
    if written := problem or reference:
        asked_cases = (case or []) + (check_case or [])
        question = Question(written, bool(reference), workloads, tolerance, asked_cases)
        scratch = context.with_resource(scratch_folder(cache_folder("tasks"), "task-"))
        given = find_problem(wiki, question, scratch)
    elif workloads or tolerance is not None:
        raise UsageError(
            "--tolerance and --workloads are for a task", "pass --reference or --problem"
        )
    with _compiling(path, as_json):
        subject = load_subject(wiki, path, given, choices)
    other = None
    if against:
        with _compiling(against, as_json):
            other = load_subject(wiki, against, subject.problem, replace(choices, entries=[]))
    contest = arrange(assessment, subject, other, venue.architecture, case or [], check_case or [])
    if venue.emulate:
        contest = contest.only_checked(case or [])
    # A result file is read as it was run.
    is_plain = contest.was_run_in(venue.record) if venue.record else not with_hard_data
    if not (is_plain or venue.emulate):
        contest.add_hard_data(has_own_cases=bool(case))
    with progress_bar("Building") as progress:
        (build,) = build_snippets(
            [contest.snippet], True, venue.architecture, progress, needs_nvcc=False
        )
    notes = contest.drop_unbuilt_rivals(build)
    if fatal := [finding for finding in build.findings if finding.code in _FATAL]:
        raise _stop(sorted(set(fatal)), as_json)
    for name in () if venue.device or venue.record else contest.yours + contest.against:
        variant = contest.snippet.variants[name]
        if not (variant.is_compiled or variant.driver):
            with _compiling(variant.source or path, as_json):
                notes.append(f"{name}: {rehearse(build, variant, best_target(venue.architecture))}")

    report = make_report(contest, build, venue.architecture, venue.measure(build, runner))
    report.emulated = venue.emulate
    report.notes += notes
    for kernel in report.kernels:
        kernel.read_next = pages_to_read(wiki, contest, build, kernel)
    has_hung = any(kernel.fault and kernel.fault["code"] == "hang" for kernel in report.kernels)
    if venue.device and not has_hung:
        if with_profile and (correct := [k.name for k in report.kernels if k.correct]):
            report.profile = inspectors.profile(contest, build, venue.architecture, correct)
            inspectors.add_diagnosis(report, assessment)
        if with_sanitizer:
            report.sanitizer = inspectors.sanitize(
                contest, build, venue.architecture, sanitizer_tool
            )
    elif wanted_tools:
        reason = (
            "a kernel hangs" if has_hung else "this needs a GPU here, or a bundle's run.py --once"
        )
        report.notes.append(f"Did not run {' or '.join(wanted_tools)}: {reason}.")
    if report.gpu is None and not bundle:
        offer = "Add --bundle DIR to get a folder that runs on any GPU machine."
        report.notes.append(f"Nothing was run, checked or timed: {why_no_gpu()}. {offer}")

    if as_json:
        print_json(asdict(report) | {"findings": []})
    else:
        print_report(report)
    raise typer.Exit(0 if report.passed else 1)
