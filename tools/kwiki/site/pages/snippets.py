"""A page for each snippet, and the list of them."""

from kwiki.corpus.snippets import ResolvedVariant, Snippet
from kwiki.evidence.store import Evidence
from kwiki.evidence.verdict import Status, format_number
from kwiki.model.evidence import CompiledVariant, CompileFacts, VariantRun
from kwiki.render.results import current_results, no_results_note
from kwiki.render.text import escape, fenced, listed, table
from kwiki.render.writing import Part, sections, titled
from kwiki.site import addresses
from kwiki.site.catalog import Group
from kwiki.site.pages.building import build_section
from kwiki.site.plain_view import PlainView

_RESOURCES = (
    "Variant",
    "Target",
    "Registers",
    "Spills",
    "Static shared",
    "Dynamic shared",
    "Threads",
)


def _outcome(variant: ResolvedVariant, run: VariantRun) -> tuple[Status, str]:
    found = run.fault.code if run.fault else None
    if variant.spec.declares(found):
        return "measured", f"caught as {found}" if found else "correct"
    return "failed", found or "fault not caught"


def _runs(view: PlainView, evidence: Evidence, variant: ResolvedVariant) -> str:
    """What became of the variant on each GPU, and where it has not run."""
    usable = [target for target in variant.targets if not variant.spec.expect.on(target).error]
    if variant.is_compiled and not usable:
        return "meant not to compile"
    if not variant.is_runnable:
        return "not meant to run"
    models: dict[tuple[Status, str], list[str]] = {}
    ran = set()
    for model, record in evidence.gpus.items():
        if run := evidence.current_runs(record).get(variant.name):
            ran.add(variant.target_for(record.gpu.architecture))
            models.setdefault(_outcome(variant, run), []).append(model.upper())
    outcomes = [
        view.status(status, f"{words} on {listed(names)}")
        for (status, words), names in models.items()
    ]
    for record in evidence.emulated.values():
        if run := evidence.standing_runs(record).get(variant.name):
            status, words = _outcome(variant, run)
            status = "emulated" if status == "measured" else status
            outcomes.append(view.status(status, f"{words} on {record.place}"))
    missing = ", ".join(target for target in usable if target not in ran)
    if (missing and not variant.needs_model) or not outcomes:
        words = f"not run on {missing}" if outcomes else "not run"
        outcomes.append(view.status("unmeasured", words))
    return view.listed(outcomes)


def _variants(view: PlainView, evidence: Evidence) -> str:
    rows = [
        [f"`{name}`", escape(variant.spec.summary), _runs(view, evidence, variant)]
        for name, variant in evidence.snippet.variants.items()
    ]
    return view.table(("Variant", "What it is", "On a GPU"), rows)


def _results(view: PlainView, evidence: Evidence) -> list[str]:
    parts = [view.charts(found, evidence.snippet)] if (found := current_results(evidence)) else []
    has_run = any(map(evidence.current_runs, evidence.gpus.values()))
    is_missing = evidence.snippet.runnable and not has_run
    return [no_results_note(evidence)] if is_missing else parts


def _launch(evidence: Evidence, variant: ResolvedVariant, target: str) -> list[str]:
    """Threads and dynamic shared memory, which are known only from a run."""
    for record in evidence.gpus.values():
        run = evidence.current_runs(record).get(variant.name)
        if run and run.launches and variant.target_for(record.gpu.architecture) == target:
            largest = max(run.launches, key=lambda launch: launch.dynamic_shared_bytes)
            block = "x".join(str(size) for size in largest.block if size > 1) or "1"
            return [format_number(largest.dynamic_shared_bytes), block]
    return ["not run", ""]


def _compiler_lines(facts: CompileFacts) -> list[str]:
    notes = [f"// ({code}) {text}" for code, text in facts.notes.items()]
    errors = [f"// {line}" for line in (facts.error or "").splitlines()]
    return [*facts.key_sass, *notes, *errors]


def _builds(evidence: Evidence) -> dict[str, CompiledVariant]:
    found = {name: evidence.current_compile(name) for name in evidence.snippet.variants}
    return {name: compiled for name, compiled in found.items() if compiled}


def _resources(evidence: Evidence) -> list[str]:
    builds, variants, rows = _builds(evidence), evidence.snippet.variants, []
    for name, compiled in builds.items():
        for target, facts in () if variants[name].spec.probe else compiled.targets.items():
            sizes = facts.registers, facts.spill_store_bytes, facts.shared_bytes
            figures = [*map(format_number, sizes), *_launch(evidence, variants[name], target)]
            shown = ["rejected", "", "", "", ""] if facts.error else figures
            rows.append([f"`{name}`", target, *shown])
    parts = []
    if rows:
        compilers = escape(", ".join(sorted({each.compiler for each in builds.values()})))
        parts += [
            table(_RESOURCES, rows, numeric_from=2),
            f"*Sizes are in bytes. Built with {compilers}.*",
        ]
    if unrecorded := [f"`{n}`" for n, v in variants.items() if v.is_compiled and n not in builds]:
        parts.append(f"*No current build is recorded for {', '.join(unrecorded)}.*")
    return parts


def _key_sass(evidence: Evidence) -> str:
    """Variants whose lines are the same share a listing."""
    listings: dict[tuple[str, str], list[str]] = {}
    for name, compiled in _builds(evidence).items():
        for target, facts in compiled.targets.items():
            if (lines := _compiler_lines(facts)) and not evidence.snippet.variants[name].spec.probe:
                listings.setdefault((target, "\n".join(lines)), []).append(name)
    parts = [f"// {target}: {', '.join(n)}\n{text}" for (target, text), n in listings.items()]
    return fenced("\n\n".join(parts), "text") if parts else ""


def _computed(evidence: Evidence) -> list[str]:
    parts = []
    for name in evidence.snippet.programs:
        parts.append(f"`{name}` {escape(evidence.snippet.manifest.computed[name].summary)}")
        if computed := evidence.current_values(name):
            rows = [[escape(key), format_number(value)] for key, value in computed.values.items()]
            parts.append(table(("Name", "Value"), rows, numeric_from=1))
        else:
            parts.append("*No current values are recorded.*")
    return parts


def _whose(view: PlainView, snippet: Snippet) -> str:
    owner, base = view.catalog.owner_of(snippet.folder), view.assessment.wiki.base
    if owner == "team" and base and snippet.name in base.snippets:
        return "This team snippet replaces a built-in one, which the built-in pages still show."
    return f"This is a {owner} snippet." if owner else ""


def snippet_page(name: str, view: PlainView) -> list[Part]:
    evidence = view.assessment.evidence[name]
    manifest, pages = evidence.snippet.manifest, view.catalog.by_snippet.get(name)
    return sections(
        f"# {escape(manifest.title)}",
        escape(manifest.summary),
        _whose(view, evidence.snippet),
        f"Explained in {view.page_links(pages)}." if pages else "",
        build_section(view, evidence.snippet),
        titled("Variants", _variants(view, evidence)),
        titled("Results", _results(view, evidence)),
        titled("Registers and shared memory", _resources(evidence)),
        titled("Targets", view.matrix(evidence, ())),
        titled("Key SASS", _key_sass(evidence)),
        titled("Computed values", _computed(evidence)),
        titled("Claims", view.claim_list(view.assessment.verdicts_on(name))),
        titled("Source", view.sources_of(evidence.snippet)),
    )


def _snippet_table(view: PlainView, family: Group[Snippet]) -> str:
    rows = [
        [
            view.link_to(escape(snippet.manifest.title), addresses.of_snippet(snippet.name)),
            f"`{snippet.name}`{view.catalog.team_mark(snippet.folder)} "
            + escape(snippet.manifest.summary),
            view.tally(view.assessment.verdicts_on(snippet.name)),
        ]
        for snippet in family.members
    ]
    return view.table(("Snippet", "What it shows", "Claims"), rows)


def family_page(family: Group[Snippet], view: PlainView) -> list[Part]:
    return sections(f"# Snippets: {escape(family.title)}", _snippet_table(view, family))


def snippet_list(view: PlainView) -> list[Part]:
    tables = (
        sections(family.title and f"## {escape(family.title)}", _snippet_table(view, family))
        for family in view.catalog.families
    )
    lead = "The code behind the claims: kernels with plain launchers, ready to lift."
    return sections("# Snippets", lead, *tables)
