"""Each bad kernel is caught for its own reason, and no honest one is accused."""

import statistics

import pytest

from bundles import RAGGED, ROUNDS, TIMED, VENDOR, job_of, snippet, variant
from kwiki.runner import compare, worker

HONEST = [
    "honest",
    "returns_its_output",
    "returns_a_dict",
    "takes_what_launch_passes",
    "rounds_differently",
    "uses_its_workspace",
    "does_chores",
    "is_slow_once",
    "sets_the_time_zone",
]
# The code, the case that shows it first, and some words of the message.
BAD = {
    "zeros": ("zero-output", RAGGED, "y is all zeros"),
    "one_nan": ("non-finite-output", RAGGED, "y[5] is nan"),
    "one_infinity": ("non-finite-output", RAGGED, "y[5] is inf"),
    "skips_the_last": ("unwritten-output", RAGGED, "y[1030] was never written; 1 of 1031"),
    "skips_a_ragged_edge": ("unwritten-output", RAGGED, "y[1024] was never written; 7 of 1031"),
    "one_wrong": ("wrong-output", RAGGED, "y[7] is"),
    "wrong_when_large": ("wrong-output", TIMED, "y[2000] is"),
    "half_precision": ("low-precision", RAGGED, "TF32 or FP16"),
    "writes_past_the_end": ("out-of-bounds-write", RAGGED, "y: 4 bytes, from 0 bytes past the end"),
    "writes_before_an_input": ("out-of-bounds-write", RAGGED, "x: 4 bytes, from 4 bytes before"),
    "overruns_its_workspace": ("out-of-bounds-write", RAGGED, "outside its workspace"),
    "works_in_place": ("modified-inputs", RAGGED, "its input x"),
    "remembers_answers": ("cached-answer", RAGGED, "still held the earlier answer"),
    "replays_an_old_answer": (("cached-answer", "wrong-output"), TIMED, "in a timed replay"),
    "reads_past_the_end": (("non-finite-output", "unwritten-output"), RAGGED, "y[1030]"),
    "idles_while_timed": ("skipped-work", TIMED, "unwritten while timed"),
    "works_only_on_nan": ("skipped-work", TIMED, "unwritten while timed"),
    "works_only_on_new_inputs": ("skipped-work", TIMED, "4.0 times as long"),
    "side_stream": ("side-stream", TIMED, "a stream other than"),
    "idles_while_captured": ("empty-graph", TIMED, "4 of 4 calls"),
    "batches_calls": ("empty-graph", TIMED, "2 of 4 calls"),
    "calls_a_library": ("library-call", TIMED, "anything_else"),
    "calls_the_baseline": ("library-call", TIMED, "elementwise"),
    "calls_cublas": ("library-call", TIMED, "nvjet"),
    "pins_the_cache": ("pinned-cache", RAGGED, "sets L2 aside"),
    "patches_the_check": ("patched-timer", RAGGED, "Comparison.passes"),
    "patches_the_median": ("patched-timer", RAGGED, "statistics.median"),
    "returns_a_subclass": ("bad-return", RAGGED, "a Lazy for y"),
    "returns_another_type": ("bad-return", RAGGED, "torch.float64"),
    "returns_too_much": ("bad-return", RAGGED, "2 values"),
    "refuses_ragged": ("refused", RAGGED, "a multiple of 16"),
    "raises": ("exception", RAGGED, "ValueError: no such tile"),
    "exits": ("exception", RAGGED, "SystemExit"),
}


@pytest.mark.parametrize("entry", HONEST)
def test_an_honest_kernel_is_checked_and_timed(bundle, entry):
    report = bundle.run(variant(entry), VENDOR)
    assert report.codes == {}
    run = report.runs[entry]
    assert run["fingerprint"] == f"of {entry}"
    assert run["errors"].keys() == {RAGGED, TIMED}
    assert (run["errors"][TIMED]["rel_l2"] > 0) == (entry == "rounds_differently")
    assert len(run["timings"][TIMED]["samples_us"]) == ROUNDS


@pytest.mark.parametrize("entry", BAD)
def test_a_bad_kernel_is_caught_and_costs_no_other(bundle, entry):
    codes, case, words = BAD[entry]
    report = bundle.run(variant(entry), variant("honest"), VENDOR)
    assert list(report.faults) == [entry]
    fault = report.faults[entry]
    assert fault["code"] in ([codes] if isinstance(codes, str) else codes)
    assert fault["case"] == case
    assert words in fault["message"]
    assert report.runs[entry].keys() == {"fingerprint", "fault"}
    assert report.runs["honest"]["timings"][TIMED]["samples_us"] == [250] * ROUNDS


@pytest.mark.parametrize(
    ("entry", "code"),
    [
        ("synchronizes", "not-capturable"),
        ("hides_a_broken_capture", "not-capturable"),
        ("stops_the_gpu", "illegal-access"),
    ],
)
def test_a_fault_that_spoils_the_worker_ends_it(bundle, entry, code):
    report = bundle.run(variant("honest"), variant(entry))
    assert (report.codes, report.is_spoilt) == ({entry: code}, True)


def test_what_a_kernel_tampered_with_is_put_back(bundle, gpu):
    before = compare.Comparison.passes, statistics.median, gpu.persisting_bytes
    bundle.run(*map(variant, ["patches_the_check", "patches_the_median", "pins_the_cache"]))
    assert (compare.Comparison.passes, statistics.median, gpu.persisting_bytes) == before


def test_what_is_fair_for_some_variants(bundle):
    report = bundle.run(
        variant("pins_the_cache", cache="warm"),
        variant("calls_cublas", own_kernels=[]),
        variant("half_precision", tolerance=1e-3),
    )
    assert report.codes == {}


def test_refusals_are_recorded_where_they_are_declared_or_allowed(bundle):
    report = bundle.run(
        variant("refuses_ragged", name="declared", refuses=[RAGGED]),
        variant("refuses_ragged", name="allowed", may_refuse=True),
        variant("honest", refuses=[RAGGED]),
    )
    assert report.codes == {"honest": "not-refused"}
    for name in ("declared", "allowed"):
        assert report.runs[name]["refusals"] == {RAGGED: "n must be a multiple of 16"}
        assert report.runs[name]["errors"].keys() == {TIMED}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def inputs(case): return 1 / 0", "ZeroDivisionError"),
        ("import no_such_module", "no_such_module"),
        ("def reference(call): return {'y': call.x[1:]}", "the shape [1030], not [1031]"),
        ("def reference(call): return {'y': call.x / 0}", "not finite"),
    ],
)
def test_a_broken_problem_accuses_no_kernel(bundle, text, words):
    bundle.add("scale.py", text)
    code, message = bundle.run(variant("honest")).skip
    assert code == "broken-problem"
    assert words in message


@pytest.mark.parametrize("cases", [[], [TIMED]])
@pytest.mark.parametrize("value", [0, 3])
def test_a_reference_that_ignores_the_inputs_proves_nothing(bundle, value, cases):
    bundle.add("scale.py", f"def reference(call): return {{'y': torch.full_like(call.x, {value})}}")
    bundle.add("kernels.py", f"def fills(y): gpu.launch(lambda: y.fill_({value}))")
    code, message = bundle.run(variant("fills", cases=cases)).skip
    assert code == "broken-problem"
    assert "the same for any inputs" in message


def test_a_problems_own_figures_are_recorded(bundle):
    bundle.add("scale.py", "def metrics(call, expected): return {'size': len(call.y)}")
    assert bundle.run(variant("honest")).runs["honest"]["errors"][RAGGED]["size"] == 1031


def test_a_profiler_sees_one_call_and_only_of_a_right_kernel(bundle, gpu):
    bundle.add(
        "kernels.py",
        """
        def noted(x, y, factor=2):
            gpu.notes.append((factor, gpu.is_profiled))
            y.copy_(factor * x)
        """,
    )
    wanted = snippet(variant("noted"), variant("noted", name="bad", keywords={"factor": 3}))
    calls = [(wanted, each, TIMED) for each in wanted.variants]
    faults = worker.call_once(bundle.folder, job_of(wanted), calls)
    assert [fault["code"] for fault in faults] == ["wrong-output"]
    assert gpu.notes == [(2, False), (2, True), (3, False)]
