"""Checks that what a claim names exists, and that its snippet could prove it."""

from collections.abc import Iterator

from kwiki.corpus.snippets import ResolvedVariant, Snippet
from kwiki.corpus.wiki import Wiki
from kwiki.corpus.yaml_reader import Flaw, PlacedFlaw
from kwiki.findings import Finding, suggest
from kwiki.model.base import architecture_of
from kwiki.model.claim import HOST_COST, Caught, Claim, Compiled, Computed, ErrorBound, Race

_NORMS = ("rel_l2", "max_abs", "vendor_ratio", HOST_COST)


def check_claims(wiki: Wiki) -> Iterator[Finding]:
    first_use: dict[str, str] = {}
    for page in wiki.pages.values():
        for index, claim in enumerate(page.meta.claims):
            found = list(flaws(wiki, claim))
            if claim.leads and not any(each.is_worst_case_of(claim) for each in page.meta.claims):
                message = "only a mean speedup can lead, and only with its worst case beside it"
                fix = "add the same speedup with aggregate: min to this page, or remove leads"
                found.append((("leads",), "no-worst-case", message, fix))
            if claim.id in first_use:
                message = f'claim "{claim.id}" is also at {first_use[claim.id]}'
                found.append((("id",), "duplicate-id", message, "rename one"))
            place = f"{page.path.relative_to(wiki.root)}:{page.document.line('claims', index)}"
            first_use.setdefault(claim.id, place)
            for keys, code, message, fix in found:
                yield page.document.finding(("claims", index, *keys), code, message, fix)


def shared_cases(claim: Claim, snippet: Snippet) -> list[str]:
    """The cases that every variant of the claim runs, as its kind needs them."""
    variants = [snippet.variants[name] for name in claim.variants]
    lists = [_checked_cases(claim.error, v) if claim.error else v.cases for v in variants]
    return [case for case in dict.fromkeys(lists[0]) if all(case in cases for cases in lists)]


def _checked_cases(kind: ErrorBound, variant: ResolvedVariant) -> list[str]:
    """Hard cases count where the claim names them, or a metric that only they have."""
    plain = [case for case in variant.check_cases if case not in variant.spec.refuses]
    hard = [case for case in variant.hard_cases if case not in variant.spec.refuses]
    if kind.metric.startswith("vendor_") and hard:
        return hard
    return variant.cases + plain + (hard if kind.cases else [])


def flaws(wiki: Wiki, claim: Claim) -> Iterator[PlacedFlaw]:
    for source in claim.sources:
        is_own = source in wiki.sources or wiki.failed_to_load(source)
        if not is_own and source not in (built_in := wiki.base.sources if wiki.base else {}):
            fix = suggest(source, [*wiki.sources, *built_in], "add its record under wiki/sources/")
            yield (), "dangling-link", f'there is no source "{source}"', fix
    if claim.snippet and claim.snippet not in wiki.snippet_names:
        fix = suggest(claim.snippet, wiki.snippet_names, "name a folder under snippets/")
        message = f'there is no snippet "{claim.snippet}"'
        if wiki.base and claim.snippet in wiki.base.snippets:
            message = f'"{claim.snippet}" is built in, and a claim needs a snippet of this wiki'
            fix = f"copy it with `kwiki new --from {claim.snippet} snippets/{claim.snippet}`"
        yield ("snippet",), "dangling-link", message, fix
    if isinstance(claim.kind, Race):
        yield from _wrong_end(claim, claim.kind)
    if _holds_of_any_amount(claim):
        message = "this is never below 0, so the claim could not fail"
        fix = "write at_most, or raise it"
        yield (claim.kind_name, "at_least"), "unprovable-claim", message, fix
    snippet = wiki.snippets.get(claim.snippet or "")
    # A manifest whose parts were all unreadable has said so itself.
    has_parts = snippet and (snippet.manifest.variants or snippet.manifest.computed)
    if snippet and (has_parts or not wiki.snippet_findings[snippet.name]):
        for code, message, fix in _snippet_flaws(claim, snippet):
            yield (claim.kind_name,), code, message, fix


def _holds_of_any_amount(claim: Claim) -> bool:
    """A computed value or a problem's own metric may be negative. A count or a norm may not."""
    kind = claim.kind
    if isinstance(kind, Compiled) or (isinstance(kind, ErrorBound) and kind.metric in _NORMS):
        return kind.at_most is None and kind.at_least is not None and kind.at_least <= 0
    return False


def _wrong_end(claim: Claim, kind: Race) -> Iterator[PlacedFlaw]:
    """The lowest case says nothing of how high the others are, nor the highest of how low."""
    for aggregate, key, other in (("min", "at_most", "max"), ("max", "at_least", "min")):
        if kind.aggregate == aggregate and getattr(kind, key) is not None:
            message = f"with aggregate: {aggregate}, {key} holds as soon as one case meets it"
            fix = f"put {key} in a claim with aggregate: {other}, which bounds every case"
            yield (claim.kind_name, "aggregate"), "unprovable-claim", message, fix


def _snippet_flaws(claim: Claim, snippet: Snippet) -> Iterator[Flaw]:
    kind = claim.kind
    if isinstance(kind, Computed) and kind.program not in snippet.manifest.computed:
        message = f'snippet "{snippet.name}" has no program "{kind.program}"'
        yield "unknown-program", message, suggest(kind.program, snippet.manifest.computed)
    written = snippet.document.data.get("variants")
    for name in claim.variants:
        if not isinstance(written, dict) or name not in written:
            message = f'snippet "{snippet.name}" has no variant "{name}"'
            yield "unknown-variant", message, suggest(name, snippet.variants)
    if not claim.variants or any(name not in snippet.variants for name in claim.variants):
        return

    variants = [snippet.variants[name] for name in claim.variants]
    if isinstance(kind, Compiled):
        yield from _compiled_flaws(claim, kind, variants[0])
        return
    for variant in variants:
        if not variant.is_runnable:
            yield "unprovable-claim", f'"{variant.name}" never runs', "give it an entry"
            return
        for architecture in claim.architectures:
            if not variant.runs_on(architecture):
                message = f'"{variant.name}" is not built for {architecture}'
                yield "unprovable-claim", message, "add that target, or narrow the architectures"
    if claim.variants[0] in claim.variants[1:]:
        yield "unprovable-claim", "it compares a variant with itself", "name another rival"
    if isinstance(kind, ErrorBound) and kind.metric == HOST_COST and kind.over:
        yield "unprovable-claim", f"{HOST_COST} is already over an empty launch", "remove over"
    if isinstance(kind, Caught) and not variants[0].spec.fault:
        yield "unprovable-claim", f'"{kind.variant}" declares no fault', "give the variant one"
    if isinstance(kind, Race | ErrorBound):
        available = shared_cases(claim, snippet)
        if not available:
            yield "unprovable-claim", "its variants share no case", "run them on the same cases"
        for case in set(kind.cases) - set(available) if available else ():
            yield "unknown-case", f'not all of its variants run "{case}"', suggest(case, available)


def _compiled_flaws(claim: Claim, kind: Compiled, variant: ResolvedVariant) -> Iterator[Flaw]:
    if not variant.is_compiled:
        yield "unprovable-claim", f'"{variant.name}" is not compiled', "name a CUDA or CuTe variant"
        return
    judged_on = {architecture_of(target) for target in kind.targets or variant.targets}
    for architecture in set(claim.architectures) - judged_on:
        message = f"none of the targets that it is judged on is for {architecture}"
        yield "unprovable-claim", message, "add that target, or narrow the architectures"
    for target in set(kind.targets) - set(variant.targets):
        message = f'"{variant.name}" is not built for {target}'
        yield "unprovable-claim", message, "add the target to the manifest"
