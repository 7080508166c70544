"""What an agent needs to know of a snippet before it reads the sources: in brief, and in full."""

import shlex
from collections.abc import Iterable
from pathlib import Path
from statistics import mode

from kwiki.build.standalone import nvcc_flags
from kwiki.corpus.layout import SHARED_FOLDERS, within_snippets
from kwiki.corpus.snippets import ResolvedVariant, Snippet
from kwiki.evidence.assessment import Assessment
from kwiki.evidence.store import Evidence
from kwiki.evidence.verdict import Verdict
from kwiki.model.language import USING_CUTLASS
from kwiki.render.claims import refuted_statement, status_phrase
from kwiki.render.results import current_results, no_results_note, results_table
from kwiki.render.text import escape, fenced, listed, table
from kwiki.render.writing import titled, to_markdown


def claim_line(verdict: Verdict) -> str:
    """One line that holds everything, so that grep never shows a figure without its status."""
    claim, statement = verdict.claim, refuted_statement(verdict)
    parts = [
        f"- `{claim.id}` ({status_phrase(verdict)}): {escape(claim.text).rstrip('.')}",
        f'Against: "{escape(statement)}"' if statement else "",
        f"Found: {escape(verdict.value_text())}" if verdict.value_text() else "",
        f"Bound: {escape(verdict.bound_text)}" if verdict.bound_text else "",
        f"Source: {escape(verdict.detail)}" if verdict.status == "reported" else "",
        f"Page: `{verdict.page.id}`",
        f"Reproduce: `{verdict.command}`" if verdict.command else "",
    ]
    return ". ".join(filter(None, parts)) + "."


def variant_state(evidence: Evidence, variant: ResolvedVariant) -> str:
    """Whether to trust it, which matters most for the kernels that are wrong on purpose."""
    if variant.spec.fault:
        return f"wrong on purpose ({variant.spec.fault})"
    rejected = [t for t in variant.targets if variant.spec.expect.on(t).error]
    states = [f"must not compile for {', '.join(rejected)}"] if rejected else []
    if not variant.is_runnable:
        return "; ".join([*states, "never run"])
    models: dict[str, list[str]] = {}
    for model, record in evidence.gpus.items():
        if run := evidence.current_runs(record).get(variant.name):
            models.setdefault("failed" if run.fault else "checked", []).append(model.upper())
    runs = [f"{outcome} on {listed(names)}" for outcome, names in models.items()]
    emulated = [
        f"failed on {record.place}" if run.fault else f"emulated for {record.emulates}"
        for record in evidence.emulated.values()
        if (run := evidence.standing_runs(record).get(variant.name))
    ]
    return "; ".join([*(runs or ["unmeasured"]), *emulated, *states])


def is_shared(path: Path) -> bool:
    return within_snippets(path).partition("/")[0] in SHARED_FOLDERS


def files_of(snippet: Snippet, variant: ResolvedVariant | None) -> list[Path]:
    """What builds one variant, its source first; or all that the snippet has."""
    if variant is None:
        return snippet.files
    return list(variant.shared.files_of(variant.source)) if variant.source else []


def sized(paths: Iterable[Path]) -> str:
    sizes = {within_snippets(path): -(-path.stat().st_size // 1000) for path in paths}
    return ", ".join(f"{escape(name)} ({size} KB)" for name, size in sizes.items())


def _build_commands(variants: Iterable[ResolvedVariant], most: int | None = None) -> str:
    names_by_command: dict[str, list[str]] = {}
    for variant in variants:
        if variant.source and (flags := nvcc_flags(variant)):
            command = shlex.join(["nvcc", *flags, "-c", within_snippets(variant.source)])
            command += ' -I"$CUTLASS/include"' if variant.language in USING_CUTLASS else ""
            names_by_command.setdefault(command, []).append(variant.name)
    lines = [f"# {', '.join(names)}\n{command}" for command, names in names_by_command.items()]
    return fenced("\n".join(lines[:most]), "sh") if lines else ""


def _facts(facts: dict[str, str]) -> str:
    return "\n".join(f"- {label}: {text}" for label, text in facts.items() if text)


def _head(assessment: Assessment, snippet: Snippet) -> list[str]:
    pages = [p.id for p in assessment.wiki.pages.values() if snippet.name in p.meta.all_snippets]
    facts = {"Pages": ", ".join(pages), "Problem": snippet.manifest.problem or ""}
    return [f"# {escape(snippet.manifest.title)}", escape(snippet.manifest.summary), _facts(facts)]


def _introduction(evidence: Evidence, variant: ResolvedVariant) -> str:
    spec = variant.spec
    return _facts(
        {
            "State": variant_state(evidence, variant),
            "Call": f"`{spec.entry or spec.baseline}`" if spec.entry or spec.baseline else "",
            "Driver's arguments": escape(", ".join(f"{k}={v}" for k, v in spec.args.items())),
            "Targets": ", ".join(variant.targets) if variant.source else "",
        }
    )


def _variant_list(evidence: Evidence) -> str:
    """In the manifest's order, since a summary often builds on the one before."""
    variants = [each for each in evidence.snippet.variants.values() if each.source]
    states = [variant_state(evidence, each) for each in variants]
    if not states:
        return ""
    # A grep hit on a faulty variant must show that it is one.
    sound = (state for each, state in zip(variants, states, strict=True) if not each.spec.fault)
    usual = mode([*sound] or [""])
    lines = [
        f"- `{each.name}`{'' if state == usual else f' ({state})'}: {escape(each.spec.summary)}"
        for each, state in zip(variants, states, strict=True)
    ]
    opening = [f"Unless it says otherwise, each is: {usual}."] if usual else []
    return "\n".join([*opening, *(line.removesuffix(": ") for line in lines)])


def snippet_guide(
    assessment: Assessment, snippet: Snippet, variant: ResolvedVariant | None, further: str
) -> str:
    """One variant, or none in particular. `further` says where its reader finds the rest."""
    evidence, files = assessment.evidence[snippet.name], files_of(snippet, variant)
    places = {
        "Own files": sized(path for path in files if not is_shared(path)),
        "Shared files": sized(filter(is_shared, files)),
        "How it is called and checked": sized(variant.entry_files[1:] if variant else []),
    }
    heading, introduction = "Files", ""
    command = _build_commands([variant] if variant else snippet.variants.values(), most=3)
    if variant:
        role = "Recommended variant" if variant is snippet.recommended else "Variant"
        heading, introduction = f"{role}: `{variant.name}`", _introduction(evidence, variant)
    text = to_markdown(
        *_head(assessment, snippet),
        further,
        titled(heading, "\n".join(filter(None, [introduction, _facts(places)])), command),
        titled("Variants", _variant_list(evidence)),
    )
    return text + "\n"


def _variants_table(evidence: Evidence) -> str:
    rows = [
        [
            f"`{variant.name}`",
            escape(variant.spec.summary),
            f"`{within_snippets(variant.source)}`" if variant.source else "vendor baseline",
            f"`{variant.spec.entry}`" if variant.spec.entry else "",
            ", ".join(variant.targets) if variant.source else "",
            variant_state(evidence, variant),
        ]
        for variant in evidence.snippet.variants.values()
    ]
    return table(("Variant", "Idea", "Source", "Entry", "Targets", "State"), rows) if rows else ""


def snippet_details(assessment: Assessment, snippet: Snippet) -> str:
    evidence = assessment.evidence[snippet.name]
    results = results_table(found) if (found := current_results(evidence)) else ""
    claims = map(claim_line, assessment.verdicts_on(snippet.name))
    text = to_markdown(
        *_head(assessment, snippet),
        titled("Variants", _variants_table(evidence)),
        titled("Build, in `snippets/`", _build_commands(snippet.variants.values())),
        titled("Files", sized(snippet.files)),
        titled("Results", results or (no_results_note(evidence) if snippet.runnable else "")),
        titled("Claims", "\n".join(claims)),
    )
    return text + "\n"
