"""Commands that measure on another machine."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kwiki.cli.options import Architecture, Emulate, Json, Root, Snippets
from kwiki.cli.output import count, print_findings, print_json, progress_bar, say
from kwiki.findings import Finding, UsageError
from kwiki.places import find_root, find_writable_root

if TYPE_CHECKING:
    from kwiki.corpus.snippets import Snippet


def known_architecture(written: str) -> str:
    from typing import get_args

    from kwiki.corpus.parsing import suggest_architecture
    from kwiki.model.base import ArchitectureName, architecture_of

    if architecture_of(written) not in get_args(ArchitectureName):
        fix = suggest_architecture(written, get_args(ArchitectureName))
        raise UsageError(f'"{written}" is not a known architecture', fix)
    return architecture_of(written)


def chosen_architecture(written: str | None, default: str, emulate: bool) -> str:
    from kwiki.emulator import EMULATED_ARCHITECTURE

    architecture = known_architecture(written or (EMULATED_ARCHITECTURE if emulate else default))
    if emulate and architecture != EMULATED_ARCHITECTURE:
        fix = f"pass --architecture {EMULATED_ARCHITECTURE}, or leave out --emulate"
        raise UsageError(f"there is no model of {architecture}", fix)
    return architecture


def _shard_of(snippets: list["Snippet"], shard: str) -> list["Snippet"]:
    from kwiki.runner.main import parse_shard

    try:
        index, total = parse_shard(shard)
    except ValueError as error:
        raise UsageError(str(error), "write I/N with I from 1 to N, such as 2/4") from error
    return snippets[index - 1 :: total]


def bundle(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    snippets: Snippets = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Also snippets whose evidence is current.")
    ] = False,
    architecture: Architecture = None,
    emulate: Emulate = False,
    gpu: Annotated[
        str | None, typer.Option(help="Count only this model's evidence as current, such as h200.")
    ] = None,
    shard: Annotated[str, typer.Option(metavar="I/N", help="Take one of N parts.")] = "1/1",
    slurm: Annotated[bool, typer.Option("--slurm", help="Also write a Slurm job array.")] = False,
    tasks: Annotated[int | None, typer.Option(min=1, help="Shards in that array.")] = None,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Write a folder that measures stale and unmeasured snippets on any GPU machine, offline."""
    from kwiki.build.pipeline import build_snippets
    from kwiki.evidence.assessment import assess
    from kwiki.measure.bundle import (
        has_work,
        install_hint,
        needs_measuring,
        require_bundle_folder,
        run_command,
        write_bundle,
    )
    from kwiki.measure.slurm import SCRIPT_NAME, results_folder, write_job_array
    from kwiki.runner.cuda import model_of

    architecture = chosen_architecture(architecture, "sm90", emulate)
    require_bundle_folder(folder)
    assessment = assess(find_root(root))
    wiki = assessment.wiki
    # Split before filtering, so that recording one shard does not reshuffle the others.
    selected = wiki.select_snippets(snippets or [])
    usable = [each for each in selected if has_work(each, architecture, emulate)]
    findings = wiki.findings_of(snippets or [])
    if snippets and not findings and len(usable) < len(selected):
        idle = ", ".join(each.name for each in selected if each not in usable)
        if not usable:
            fix = "pass another --architecture; `kwiki verify --record` records what only compiles"
            raise UsageError(f"nothing in {idle} runs on {architecture}", fix)
        say(f"note: left out {idle}, where nothing runs on {architecture}", to_stderr=True)
    chosen = [
        snippet
        for snippet in _shard_of(usable, shard)
        if snippets
        or everything
        or needs_measuring(
            assessment.evidence[snippet.name], architecture, gpu and model_of(gpu), emulate
        )
    ]
    with progress_bar("Building") as progress:
        builds = build_snippets(chosen, True, architecture, progress)

    if findings := sorted({*findings, *(each for build in builds for each in build.findings)}):
        if as_json:
            print_json({"snippets": [], "findings": [f.as_json(wiki.root) for f in findings]})
        print_findings(findings, wiki.root, to_stderr=True)
        raise typer.Exit(1)
    job = write_bundle(folder, builds, architecture, emulate=emulate)
    names = [snippet.name for snippet in job.snippets]
    run = run_command(folder)
    results = "result.json"
    if (slurm or tasks) and names:
        write_job_array(folder, job, tasks)
        run = f"sbatch {shlex.quote(str(folder / SCRIPT_NAME))}"
        results = f"{shlex.quote(str(folder / results_folder(job)))}/*.json"
    results += f" --root {shlex.quote(str(root))}" if root else ""

    if as_json:
        place = {"folder": str(folder), "architecture": architecture}
        packages = list(dict.fromkeys(job.packages))
        print_json(place | {"snippets": names, "packages": packages, "findings": []})
    elif names:
        where = f"{architecture}, emulated on {job.architecture}" if emulate else architecture
        say(f"Bundled {count(len(names), 'snippet')} for {where}: {', '.join(names)}.")
        say(f"{install_hint(job)}On the GPU machine:  {run}")
        say(f"Then here:           kwiki record {results}")
    elif not _shard_of(usable, shard):
        say(f"Shard {shard} of {count(len(usable), 'snippet')} has none, so the bundle is empty.")
    else:
        say(f"Nothing needs measuring on {architecture}, so the bundle is empty. See --all.")


def record(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print every measurement, and write nothing.")
    ] = False,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Take the result files of bundles into the evidence."""
    from kwiki.cli.tables import print_record
    from kwiki.evidence.assessment import assess
    from kwiki.evidence.store import read_results
    from kwiki.measure.record import acceptable_records, save_changes, with_record

    for path in filter(Path.is_dir, files):
        raise UsageError(f"{path} is a folder", "name the file that run.py --out wrote")
    results = {path: read_results(path) for path in files}
    before = assess(find_root(root) if dry_run else find_writable_root(root))
    wiki, evidence = before.wiki, dict(before.evidence)
    findings: list[Finding] = []
    taken = set()
    for path, result in results.items():
        for name, each in acceptable_records(result, path, evidence, findings):
            evidence[name] = with_record(evidence[name], each)
            taken.add(name)
        for name, run in result.records.items() if dry_run and not as_json else ():
            snippet = wiki.snippets.get(name)
            print_record(
                run, run.variants, snippet.yardstick if snippet else next(iter(run.variants))
            )

    written = []
    for name in [] if dry_run else sorted(taken):
        written += save_changes(before.evidence[name], evidence[name])
    findings += before.after_saving(evidence, written).failures(taken)
    shown = [str(path.relative_to(wiki.root)) for path in written]
    if as_json:
        print_json({"written": shown, "findings": [each.as_json(wiki.root) for each in findings]})
    else:
        print_findings(findings, wiki.root)
        say("".join(f"{path}\n" for path in shown) + f"Wrote {count(len(shown), 'evidence file')}.")
    raise typer.Exit(1 if findings else 0)
