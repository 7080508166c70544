"""Parts of a fingerprint, and of a verdict, that could be dropped with the rest still working."""

import pytest

from support import MANIFEST, PROBLEM

BASELINE = "baseline: torch_multiply"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (BASELINE, f"{BASELINE}\n    tolerance: loose"),
        (BASELINE, f"{BASELINE}\n    args: {{factor: 3}}"),
        (BASELINE, f"{BASELINE}\n    cache: warm"),
        (BASELINE, f"{BASELINE}\n    refuses: [5]"),
        ("variants:\n", "timing: sustained\nvariants:\n"),
    ],
)
def test_every_setting_of_a_run_is_in_its_fingerprint(wiki, old, new):
    wiki.edit(PROBLEM, '"default": 0', '"default": 0, "loose": 0.5')
    wiki.claim({"speedup": {"variant": "vectorized", "over": "torch", "at_least": 1.14}})
    wiki.measure()
    assert wiki.verdict("extra")["status"] == "measured"
    wiki.edit(MANIFEST, old, new)
    assert wiki.verdict("extra")["status"] == "stale"


def test_an_error_claim_is_decided_by_its_worst_case(wiki):
    wiki.edit(PROBLEM, '["67108864"]', '["8", "16"]')
    record = wiki.made_up_record()
    record["variants"]["scalar"]["errors"]["16"]["rel_l2"] = 1e-3
    wiki.record(record)
    wiki.claim({"error": {"variant": "scalar", "cases": ["8", "16"], "at_most": 1e-6}})
    assert wiki.verdict("extra")["status"] == "failed"


@pytest.mark.parametrize(
    ("cost_us", "status"), [(1.5, "measured"), (6, "failed"), (None, "failed")]
)
def test_the_hosts_cost_is_judged_on_the_cases_that_have_one(wiki, cost_us, status):
    wiki.claim({"error": {"variant": "vectorized", "metric": "host_us", "at_most": 5}})
    record = wiki.made_up_record()
    next(iter(record["variants"]["vectorized"]["timings"].values()))["host_us"] = cost_us
    wiki.record(record)
    verdict = wiki.verdict("extra")
    assert (verdict["status"], verdict["results"][0]["value"]) == (status, cost_us)
