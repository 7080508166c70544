"""The main job: validate, compile, run where there is a GPU, and judge every claim."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from kwiki.build.pipeline import Progress, SnippetBuild, build_snippets
from kwiki.corpus.snippets import Snippet
from kwiki.corpus.wiki import snippet_name
from kwiki.emulator import EMULATED_ARCHITECTURE
from kwiki.evidence.assessment import Assessment
from kwiki.evidence.probes import changed_answers
from kwiki.evidence.store import Evidence
from kwiki.evidence.verdict import BROKEN, Verdict
from kwiki.findings import Finding
from kwiki.measure.bundle import has_work
from kwiki.measure.carry import carry_forward, knowing_code
from kwiki.measure.local import local_gpu, require_model_host, run_here, torch_python, why_no_gpu
from kwiki.measure.record import save_changes, variants_lost, with_build, with_record
from kwiki.runner.cuda import Device


@dataclass(frozen=True)
class Row:
    recorded: Verdict
    now: Verdict | None
    """From this run alone, if it could establish anything about the claim."""
    final: Verdict


@dataclass
class Verification:
    device: Device | None
    builds: list[SnippetBuild]
    rows: list[Row] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    not_run: dict[str, str] = field(default_factory=dict)
    """Runnable snippets that no GPU ran just now, and why."""
    not_recorded: list[str] = field(default_factory=list)
    """Snippets whose record has variants that this run left out: slow ones, or absent baselines."""
    written: list[Path] = field(default_factory=list)
    carried: list[str] = field(default_factory=list)
    """Snippets with runs that were stale, and are of the code that is built now."""
    not_carried: dict[str, str] = field(default_factory=dict)
    """Why a recorded run is not, by snippet/variant."""


def verify(
    recorded: Assessment,
    names: list[str],
    with_slow: bool,
    record: bool,
    progress: Progress,
    emulate: bool = False,
) -> Verification:
    """With `emulate`, the GPU runs the Blackwell builds under the model, and not its own."""
    wiki = recorded.wiki
    snippets = wiki.select_snippets(names)
    device = local_gpu()
    if device and emulate:
        require_model_host(device)
    architecture = device.architecture if device and not emulate else EMULATED_ARCHITECTURE
    if device and any(has_work(s, architecture, emulate) for s in snippets if s.runnable):
        torch_python()  # Its absence should show before a long build.
    outcome = Verification(device, build_snippets(snippets, with_slow, progress=progress))
    fresh, known, merged = {}, dict(recorded.evidence), dict(recorded.evidence)
    for build in outcome.builds:
        name = build.snippet.name
        fresh[name] = with_build(Evidence(build.snippet), build)
        known[name] = replace(knowing_code(known[name], build), rebuilt=fresh[name].host)
        merged[name] = with_build(_carried(outcome, known[name]) if record else known[name], build)
    recorded = replace(recorded, evidence=known)
    outcome.findings += [finding for build in outcome.builds for finding in build.findings]

    if outcome.device and (runnable := _runnable_here(outcome, architecture, emulate)):
        results = run_here(runnable, outcome.device, emulate=emulate)
        for name, gpu_record in results.records.items():
            fresh[name] = with_record(fresh[name], gpu_record)
            # A run without the slow variants must not replace a current record that has them.
            if not variants_lost(merged[name], gpu_record):
                merged[name] = with_record(merged[name], gpu_record)
                for variant in gpu_record.variants:
                    outcome.not_carried.pop(f"{name}/{variant}", None)
            elif record:
                outcome.not_recorded.append(name)
        for name, skip in results.skipped.items():
            outcome.not_run[name] = skip.code
            message = f"it could not run here: {skip.message}"
            fix = "run it again once that is mended"
            document = wiki.snippets[name].document
            outcome.findings.append(document.finding((), skip.code, message, fix))
    elif outcome.device is None:
        outcome.not_run = dict.fromkeys((s.name for s in snippets if s.runnable), why_no_gpu())

    for name in fresh:
        if record:
            outcome.written += save_changes(recorded.evidence[name], merged[name])
        else:
            outcome.findings += changed_answers(recorded.evidence[name], fresh[name])
    after = recorded.after_saving(merged, outcome.written)
    _judge(outcome, recorded, Assessment(wiki, fresh), after, record)
    if names:
        _narrow(outcome, recorded, snippets, names)
    return outcome


def _carried(outcome: Verification, evidence: Evidence) -> Evidence:
    carried, name = carry_forward(evidence), evidence.snippet.name
    outcome.carried += [name] if carried.kept else []
    outcome.not_carried |= {f"{name}/{variant}": why for variant, why in carried.lost.items()}
    return carried.evidence


def _runnable_here(outcome: Verification, architecture: str, emulate: bool) -> list[SnippetBuild]:
    runnable = []
    for build in outcome.builds:
        name, variants = build.snippet.name, build.snippet.runnable
        if not variants:
            continue
        if not build.is_fit_to_run or all(each.name in build.unbuilt for each in variants):
            outcome.not_run[name] = "the build has findings"
        elif not has_work(build.snippet, architecture, emulate):
            outcome.not_run[name] = f"not built for {architecture}"
        else:
            runnable.append(build)
    return runnable


def _judge(
    outcome: Verification, recorded: Assessment, now: Assessment, merged: Assessment, saved: bool
) -> None:
    """What is on disk must hold, and so must what was seen just now."""
    on_disk = merged if saved else recorded
    for before, fresh, both in zip(on_disk.verdicts, now.verdicts, merged.verdicts, strict=True):
        final = next((v for v in (fresh, before) if v.status in BROKEN), both)
        is_fresh = fresh.shown_results and fresh.status != "reported"
        outcome.rows.append(Row(before, fresh if is_fresh else None, final))
    outcome.findings = sorted({*outcome.findings, *on_disk.findings(), *now.failures(now.evidence)})


def _narrow(
    outcome: Verification, recorded: Assessment, snippets: list[Snippet], names: list[str]
) -> None:
    """Keeps the claims of the named snippets, and the findings in their files and pages."""
    chosen = {snippet_name(name) for name in names}
    outcome.rows = [row for row in outcome.rows if row.final.claim.snippet in chosen]
    pages = [p for p in recorded.wiki.pages.values() if chosen & set(p.meta.all_snippets)]
    files = {page.path for page in pages} | {path for each in snippets for path in each.files}
    files |= {finding.path for finding in recorded.wiki.findings_of(names)}
    folders = [recorded.wiki.layout.by_name[name] for name in chosen]
    unloaded = {finding.path for finding in recorded.wiki.findings if finding.path.suffix == ".md"}
    outcome.findings = [
        finding
        for finding in outcome.findings
        if finding.path in files | unloaded or any(map(finding.path.is_relative_to, folders))
    ]
