"""How a claim looks: in a sentence, in a list and as a headline."""

import re
from collections.abc import Mapping

from markupsafe import Markup

from kwiki.evidence.store import Evidence
from kwiki.evidence.verdict import PROVEN, Result, Status, Verdict
from kwiki.render.claims import refuted_statement
from kwiki.runner.packages import name_of
from kwiki.site.headlines import Headline
from kwiki.site.markup import Child, element, join, phrase
from kwiki.site.plain_view import dates_of

# What a baseline can call. A record does not say which of them it did.
_LIBRARIES = {"torch": "torch", "cudnn": "cuDNN", "cublas": "cuBLAS", "triton": "Triton"}
_FIGURE = re.compile(r"((?<![\w.])-?\d+(?:[.,]\d+)*(?:e-?\d+)?[x%]?(?!\w))")


def anchor_of(verdict: Verdict) -> str:
    return f"claim-{verdict.claim.id}"


def badge(status: Status, label: str) -> Markup:
    return element(f"span.kw-status.kw-{status}", label)


def _gaps(verdict: Verdict) -> Markup | None:
    """Where the claim applies and has not run, unless its status says it all."""
    if verdict.gaps_text and verdict.status not in ("unmeasured", "stale"):
        return badge("unmeasured", f"unmeasured on {verdict.gaps_text}")
    return None


def _fact(label: str, value: Child) -> Markup | None:
    return element("span", element("i", label), " ", value, " ") if value else None


def _found(verdict: Verdict) -> Markup:
    if verdict.claim.reported:
        return element("b", verdict.value_text())
    metric = f"{verdict.claim.error.metric} " if verdict.claim.error else None

    def shown(result: Result) -> Markup:
        selector = "span" if result.is_outside else "b"
        label = metric if result.estimate else None
        return element(selector, label, verdict.result_text(result), " ")

    where = f" on {verdict.gaps_text}" if verdict.gaps_text else ""
    absence = element("span", verdict.detail or f"Nothing has been recorded{where}.", " ")
    return join(None if verdict.results else absence, map(shown, verdict.shown_results))


def baseline_versions(verdict: Verdict, evidence: Mapping[str, Evidence]) -> str:
    """Of the libraries, where the claim compares with one. GPUs are named if theirs differ."""
    claim, models = verdict.claim, [each.gpu for each in verdict.shown_results if each.gpu]
    if not models:
        return ""
    recorded = evidence[str(claim.snippet)]
    has_baseline = any(recorded.snippet.variants[name].spec.baseline for name in claim.variants)
    if not (has_baseline or (claim.error and claim.error.metric == "vendor_ratio")):
        return ""

    needs = (recorded.snippet.variants[name].packages for name in claim.variants)
    libraries = {name_of(each[0]): name_of(each[0]) for each in needs if each} | _LIBRARIES

    def of(model: str) -> str:
        known = recorded.gpus[model].versions
        return ", ".join(f"{name} {known[key]}" for key, name in libraries.items() if key in known)

    if len(set(map(of, models))) == 1:
        return of(models[0])
    return "; ".join(f"{of(model)} on {model.upper()}" for model in models if of(model))


def _facts(verdict: Verdict, versions: str) -> Markup:
    return element(
        "span.kw-facts",
        _fact("bound", verdict.bound_text),
        _fact("recorded", dates_of(verdict)),
        _fact("baseline", versions),
        _fact("reproduce", verdict.command and element("code", verdict.command)),
    )


def tip(verdict: Verdict, versions: str) -> Markup:
    """What claims.js shows for the link that holds it."""
    return element(
        "template",
        element("span", badge(verdict.status, verdict.status), " ", phrase(verdict.claim.text)),
        element("span.kw-found", _found(verdict), _gaps(verdict)),
        _facts(verdict, versions),
    )


def in_sentence(verdict: Verdict, words: str, details: Markup, href: str) -> Markup:
    """The value, linked to the claim's entry. Each figure is bold, and keeps its GPU."""
    gaps, words = _gaps(verdict), re.sub(r"(?<=[\dx%]) on ", "\u00a0on\u00a0", words)
    return element(
        f"a.kw-claim.kw-{verdict.status}" + ("" if verdict.status in PROVEN else ".kw-unproven"),
        (element("b", part) if i % 2 else part for i, part in enumerate(_FIGURE.split(words))),
        gaps and join(" ", gaps),
        details,
        href=href,
    )


def entry(verdict: Verdict, versions: str, links: list[tuple[str, Markup]]) -> Markup:
    """Everything about one claim. Each link has a label."""
    statement = refuted_statement(verdict)
    verb = "Refutes" if verdict.status in PROVEN else "Disputes"
    return element(
        "li",
        badge(verdict.status, verdict.status),
        " ",
        element(
            "div",
            element("span", phrase(verdict.claim.text), " "),
            element("span.kw-found", _found(verdict), _gaps(verdict)),
            statement and element("span.kw-refutes", verb, " ", element("q", phrase(statement))),
            _facts(verdict, versions),
            element("span.kw-facts", (_fact(label, target) for label, target in links)),
        ),
        id=anchor_of(verdict),
        data_status=verdict.status,
    )


def headline(shown: Headline, details: Markup, href: str) -> Markup:
    verdict = shown.verdict
    return element(
        "a.kw-headline",
        element("span", element("b", shown.value), " ", element("small", shown.places), " "),
        shown.worst_text and element("span.kw-worst", shown.worst_text, " "),
        _gaps(verdict),
        element("span.kw-says", phrase(verdict.claim.text)),
        element("small.kw-where", phrase(verdict.page.meta.title)),
        details,
        href=href,
    )
