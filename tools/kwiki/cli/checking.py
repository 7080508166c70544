"""Commands that say whether the wiki is true."""

import json
from pathlib import Path
from typing import Annotated

import typer

from kwiki.cli.options import Emulate, Json, Root, Snippets
from kwiki.cli.output import count, print_findings, print_json, print_table, progress_bar, say
from kwiki.findings import Finding
from kwiki.places import find_root, find_writable_root


def _checked_root(given: Path | None) -> Path:
    """A clean result for the built-in wiki must not pass for one of the user's own files."""
    root = find_root(given)
    if given is None and not Path.cwd().resolve().is_relative_to(root):
        note = "no folder here holds both wiki/ and snippets/, so this checks the built-in wiki"
        say(f"note: {note}", to_stderr=True)
    return root


def _validate(root: Path) -> bytes:
    from kwiki.evidence.assessment import assess
    from kwiki.search.alias_file import load_alias_groups

    assessment = assess(root)
    findings = assessment.findings()
    load_alias_groups(root, findings)
    rows = [[str(each.path), each.line, each.code, each.message, each.fix] for each in findings]
    return json.dumps([rows, len(assessment.wiki.pages), len(assessment.wiki.snippets)]).encode()


def _validation_of(root: Path) -> tuple[list[Finding], int, int]:
    """The findings, and how many pages and snippets. It is kept for as long as no file changes."""
    from kwiki.search.cache import cached

    rows, pages, snippets = json.loads(cached(root, "validation", lambda: _validate(root)))
    return [Finding(Path(path), *rest) for path, *rest in rows], pages, snippets


def validate(
    fix: Annotated[
        bool, typer.Option("--fix", help="First mend what cannot change a page's meaning.")
    ] = False,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Check pages, manifests, links, includes and recorded evidence. Needs no compiler."""
    root = find_writable_root(root) if fix else _checked_root(root)
    findings, pages, snippets = _validation_of(root)
    if fix:
        from kwiki.scaffold.mending import mend

        for path in mend(root, findings):
            say(f"Wrote {path.relative_to(root)}", to_stderr=as_json)
        findings, pages, snippets = _validation_of(root)
    if as_json:
        print_json([finding.as_json(root) for finding in findings])
    else:
        print_findings(findings, root)
        sizes = f"{count(pages, 'page')} and {count(snippets, 'snippet')}"
        say(f"{count(len(findings), 'finding')} in {sizes}.")
    raise typer.Exit(1 if findings else 0)


def claims(root: Root = None, as_json: Json = False) -> None:
    """List every claim and where it stands, from what is recorded."""
    from kwiki.cli.tables import tally
    from kwiki.evidence.assessment import assess
    from kwiki.render.claims import status_phrase

    assessment = assess(find_root(root))
    verdicts = assessment.verdicts
    if as_json:
        print_json([verdict.as_json() for verdict in verdicts])
    else:
        rows = ((v.claim.id, v.bound_text, v.value_text(), status_phrase(v)) for v in verdicts)
        print_table(("claim", "bound", "recorded", "status"), rows)
        say(tally(verdicts))
    print_findings(assessment.load_findings, assessment.wiki.root, to_stderr=True)
    raise typer.Exit(1 if assessment.load_findings else 0)


def verify(
    snippets: Snippets = None,
    with_slow: Annotated[bool, typer.Option("--all", help="Include slow variants.")] = False,
    record: Annotated[bool, typer.Option("--record", help="Write the evidence.")] = False,
    verbose: Annotated[
        bool,
        typer.Option(
            "--verbose", "-v", help="List every claim and build, as naming snippets does."
        ),
    ] = False,
    emulate: Emulate = False,
    root: Root = None,
    as_json: Json = False,
) -> None:
    """Validate, compile, run where there is a GPU, and judge every claim."""
    from kwiki.cli.verify_report import print_verification
    from kwiki.corpus.wiki import load_wiki
    from kwiki.evidence.assessment import assess_wiki
    from kwiki.measure.verify import verify as run_verification
    from kwiki.search.alias_file import load_alias_groups

    wiki = load_wiki(find_writable_root(root) if record else _checked_root(root))
    assessment = assess_wiki(wiki if record else wiki.holding(snippets or []))
    with progress_bar("Building") as progress:
        outcome = run_verification(assessment, snippets or [], with_slow, record, progress, emulate)
    if not snippets:
        load_alias_groups(assessment.wiki.root, outcome.findings)
    print_verification(outcome, assessment, as_json, verbose or bool(snippets))
    raise typer.Exit(1 if outcome.findings else 0)
