"""What `verify` prints."""

from collections.abc import Iterable
from itertools import groupby

from kwiki.cli.output import count, print_findings, print_json, print_table, say
from kwiki.cli.tables import brief_value, print_builds, tally
from kwiki.evidence.assessment import Assessment
from kwiki.evidence.verdict import BROKEN
from kwiki.measure.verify import Row, Verification
from kwiki.render.claims import status_phrase
from kwiki.site.catalog import Catalog
from kwiki.site.headlines import headlines

SCREEN_ROWS = 20
BRIEF_NAMES = 3


def _listed(names: Iterable[str], is_brief: bool) -> str:
    unique = list(dict.fromkeys(names))
    if is_brief and len(unique) > BRIEF_NAMES + 1:
        return f"{', '.join(unique[:BRIEF_NAMES])} and {len(unique) - BRIEF_NAMES} more"
    return ", ".join(unique)


def _closing_lines(outcome: Verification, is_brief: bool) -> list[str]:
    builds = outcome.builds
    facts = [each for build in builds for by in build.facts.values() for each in by.values()]
    spilling = sum(each.spill_store_bytes > 0 for each in facts)
    programs = count(sum(len(build.values) for build in builds), "CPU program")
    lines = [f"Checked {count(len(facts), 'build')} ({spilling} with spills) and {programs}."]
    if slow := sum(len(build.left_out) for build in builds):
        lines.append(f"Left out {count(slow, 'slow variant')}; --all includes them.")
    if slow := sum(len(build.programs_left_out) for build in builds):
        lines.append(f"Left out {count(slow, 'slow program')}; --all includes them.")
    if outcome.device:
        lines.append(f"GPU: {outcome.device.name}.")
    for reason in dict.fromkeys(outcome.not_run.values()):
        names = [name for name, why in outcome.not_run.items() if why == reason]
        lines.append(f"Not run or timed ({reason}): {_listed(names, is_brief)}.")
    if outcome.not_run:
        lines.append("Their claims were judged from recorded evidence alone.")
    if outcome.not_recorded:
        names = outcome.not_recorded
        lines.append(f"Kept the records with more variants ({', '.join(names)}); see --all.")
    if outcome.carried:
        lines.append(
            f"Carried forward, since the same code is built: {_listed(outcome.carried, is_brief)}."
        )
    for reason in dict.fromkeys(outcome.not_carried.values()):
        names = [name for name, why in outcome.not_carried.items() if why == reason]
        lines.append(f"Not carried forward ({reason}): {', '.join(names)}.")
    if outcome.written:
        lines.append(f"Wrote {count(len(outcome.written), 'evidence file')}.")
    verdicts = [row.final for row in outcome.rows]
    return [*lines, f"{tally(verdicts)} {count(len(outcome.findings), 'finding')}."]


def _print_claims(rows: Iterable[Row], with_now: bool) -> None:
    def cells(row: Row) -> list[str]:
        now = [brief_value(row.now)] * with_now
        claim = row.final
        return [
            claim.claim.id,
            claim.bound_text,
            brief_value(row.recorded),
            *now,
            status_phrase(claim),
        ]

    print_table(["claim", "bound", "recorded", *["now"] * with_now, "status"], map(cells, rows))


def _print_summary(outcome: Verification, assessment: Assessment) -> None:
    """The headlines and what needs attention. Claims that only wait for a GPU are counted."""
    groups = headlines(Catalog(assessment)).values()
    shown = [each for group in groups for each in group]
    shown += [each.worst for each in shown if each.worst and each.verdict.claim.leads]
    leading = {each.verdict.claim.id for each in shown}
    troubled = (*BROKEN, "inconclusive")
    rows = [r for r in outcome.rows if r.final.claim.id in leading or r.final.status in troubled]
    if rows:
        _print_claims(rows, with_now=outcome.device is not None)
    waiting = [row.final for row in outcome.rows if row.final.status == "unmeasured"]
    for phrase, claims in groupby(sorted(waiting, key=status_phrase), status_phrase):
        snippets = [each.claim.snippet or each.page.id for each in claims]
        say(f"{count(len(snippets), 'claim')} {phrase}: {_listed(snippets, is_brief=True)}.")
    say("-v lists every claim, build and snippet.")


def print_verification(
    outcome: Verification, assessment: Assessment, as_json: bool, verbose: bool
) -> None:
    is_brief = not (verbose or as_json) and len(outcome.rows) > SCREEN_ROWS
    if as_json:
        print_json([row.final.as_json() for row in outcome.rows])
    elif verbose:
        print_builds(outcome.builds)
        for build in outcome.builds:
            for name, values in build.values.items():
                figures = ", ".join(f"{key} {value:.6g}" for key, value in values.items())
                say(f"{build.snippet.name}/{name}: {figures}\n")
    print_findings(outcome.findings, assessment.wiki.root, to_stderr=as_json)
    if is_brief:
        _print_summary(outcome, assessment)
    elif outcome.rows and not as_json:
        _print_claims(outcome.rows, with_now=True)
    say("\n".join(_closing_lines(outcome, is_brief)), to_stderr=as_json)
