"""Which pages to read next, from what was seen and from nothing else."""

from collections.abc import Iterator

from kwiki.bench.contest import Contest
from kwiki.bench.report import KernelReport, Reading
from kwiki.build.pipeline import SnippetBuild
from kwiki.corpus.pages import Page
from kwiki.corpus.wiki import Wiki
from kwiki.emulator import MODEL_FAULT, SUSPECT_DESCRIPTOR
from kwiki.evidence import opcodes
from kwiki.model.evidence import CompileFacts

MOST_PAGES = 4
# An instruction that the wiki's best kernel may use, and the tag of the pages that teach it.
_LESSONS = (
    ("HGMMA", "wgmma"),
    ("UTCHMMA", "tcgen05"),
    ("UTMALDG", "tma"),
    ("USETMAXREG", "warp-specialization"),
    ("UTMALDG.MULTICAST", "multicast"),
    ("LDG.128", "vectorized-loads"),
    ("LDS", "shared-memory"),
)
_SYMPTOM_OF_FAULT = {
    "hang": "hang",
    **dict.fromkeys((MODEL_FAULT, SUSPECT_DESCRIPTOR), "emulation"),
    "low-precision": "precision-loss",
    "launch-error": "launch-error",
    **{f"{kind}-output": "wrong-results" for kind in ("wrong", "zero", "unwritten", "non-finite")},
}


def _page_about(wiki: Wiki, word: str) -> Page | None:
    """The page whose id has the word; else the one that lists it earliest."""

    def rank(page: Page) -> tuple[bool, int]:
        words = page.meta.tags if word in page.meta.tags else page.meta.symptoms
        return not page.id.endswith(word), words.index(word)

    pages = (p for p in wiki.pages.values() if word in (*p.meta.tags, *p.meta.symptoms))
    return min(pages, key=rank, default=None)


def _facts(build: SnippetBuild, name: str) -> CompileFacts | None:
    return next(iter(build.facts.get(name, {}).values()), None)


def _lessons_missed(ours: CompileFacts, theirs: CompileFacts) -> list[tuple[str, str]]:
    return [
        (pattern, tag)
        for pattern, tag in _LESSONS
        if opcodes.count(pattern, theirs.opcodes) and not opcodes.count(pattern, ours.opcodes)
    ]


def _leads(
    wiki: Wiki, contest: Contest, build: SnippetBuild, kernel: KernelReport
) -> Iterator[tuple[Page | None, str]]:
    if kernel.fault:
        code = str(kernel.fault["code"])
        yield (
            _page_about(wiki, _SYMPTOM_OF_FAULT.get(code, "benchmarking")),
            f"it was caught as {code}",
        )
        return
    ours = _facts(build, kernel.name)
    if spilled := (kernel.resources or {}).get("spill_store_bytes"):
        yield _page_about(wiki, "register-budgeting"), f"it spills {spilled} bytes"
    for code in ours.notes if ours else ():
        pages = (
            p
            for p in wiki.pages.values()
            for c in p.meta.claims
            if c.compiled and c.compiled.note == code
        )
        yield next(pages, None), f"ptxas gave note {code}"

    slower = [case.case for case in kernel.cases if case.wiki and case.wiki.verdict == "slower"]
    # Before a run there is no telling who is faster, but the instructions can be compared.
    for case in contest.wiki_best if kernel.correct is None else slower:
        best = contest.wiki_best[case]
        pages_of_best = [p for p in wiki.pages.values() if best.snippet.name in p.meta.all_snippets]
        home = min(
            pages_of_best, key=lambda p: p.meta.all_snippets.index(best.snippet.name), default=None
        )
        named = next((p for p in pages_of_best if p.id.endswith(best.snippet.name)), home)
        yield named, f"{best.name} is the wiki's fastest kernel at {case}"
        if ours and (theirs := _facts(build, f"wiki:{best.name}")):
            for pattern, tag in _lessons_missed(ours, theirs):
                yield _page_about(wiki, tag), f"{best.name} uses {pattern}, and this does not"
    for page in wiki.pages.values() if slower else ():
        if page.meta.type == "technique" and set(page.meta.snippets[:1]) & contest.related_snippets:
            yield page, "it measures a technique on this problem"


def pages_to_read(
    wiki: Wiki, contest: Contest, build: SnippetBuild, kernel: KernelReport
) -> list[Reading]:
    readings: dict[str, Reading] = {}
    for page, why in _leads(wiki, contest, build, kernel):
        if page:
            readings.setdefault(page.id, Reading(page.id, page.meta.title, why))
    return list(readings.values())[:MOST_PAGES]
