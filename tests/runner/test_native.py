"""Launchers in a shared library, called through ctypes."""

import itertools
import subprocess
from dataclasses import replace
from typing import get_args

import pytest

from bundles import FILES, RAGGED, TIMED, variant
from kwiki.model.language import Language
from kwiki.runner.loading import LOADERS


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    library = tmp_path_factory.mktemp("native") / "launchers.so"
    subprocess.run(["gcc", "-shared", "-fPIC", FILES / "launchers.c", "-o", library], check=True)
    return lambda entry, **changes: variant(entry, source=str(library), language="cuda", **changes)


def test_a_launcher_gets_its_arguments_and_may_refuse_with_a_reason(bundle, native):
    report = bundle.run(native("scale"), native("whole_tiles", refuses=[RAGGED]))
    assert report.codes == {}
    assert report.runs["scale"]["errors"][RAGGED]["max_abs"] == 0
    assert report.runs["whole_tiles"]["refusals"] == {RAGGED: "n must be a multiple of 16"}
    assert TIMED in report.runs["whole_tiles"]["timings"]


@pytest.mark.parametrize(("longest_us", "host_us"), [(100, None), (250, 3.0)])
def test_a_short_kernels_launcher_is_timed_against_an_empty_launch(
    bundle, native, gpu, monkeypatch, longest_us, host_us
):
    # Every foreign call takes 1 us, and the launcher's 3 us more.
    ticks = itertools.count(step=1000)
    monkeypatch.setattr("time.perf_counter_ns", lambda: next(ticks) + round(12 * gpu.now_us))
    monkeypatch.setattr("kwiki.runner.host_cost.LONGEST_KERNEL_US", longest_us)
    report = bundle.run(native("scale"))
    assert report.runs["scale"]["timings"][TIMED].get("host_us") == host_us


@pytest.mark.parametrize(
    ("status", "fault", "skip"),
    [
        (1, "launch-error", None),
        (701, "launch-error", None),
        (2, None, "out-of-memory"),
        (35, None, "driver-too-old"),
        (222, None, "driver-too-old"),
        (209, None, "wrong-architecture"),
        (214, None, "driver-error"),
    ],
)
def test_a_status_is_charged_to_the_kernel_or_to_the_machine(bundle, native, status, fault, skip):
    bundle.add("driver.py", "def launch(kernel, call): kernel(call.status)")
    report = bundle.run(native("fail_with", driver="files/driver.py", args={"status": status}))
    assert (report.skip[0] == skip) if skip else (report.codes == {"fail_with": fault})


def test_an_error_that_the_launcher_does_not_return_is_still_seen(bundle, native, gpu):
    gpu.fails = {"cudaGetLastError": 9}
    assert bundle.run(native("scale")).codes == {"scale": "launch-error"}


def test_native_code_gets_no_help_from_a_library(bundle, native):
    bundle.add(
        "driver.py",
        """
        from fake_gpu import gpu

        def launch(kernel, call):
            gpu.launch(call.y.zero_, "fill")
            kernel(call.x, call.y, call.n, 2.0)
        """,
    )
    assert bundle.run(native("scale", driver="files/driver.py")).codes == {"scale": "library-call"}


def test_a_library_that_does_not_load_is_no_fault(bundle):
    bundle.add("broken.so", "not ELF")
    broken = variant("scale", source="files/broken.so", language="cuda")
    assert bundle.run(broken).skip[0] == "cannot-load"


def test_every_language_that_runs_has_a_loader():
    assert LOADERS.keys() == set(get_args(Language)) - {"ptx"}


def test_cute_dsl_is_called_as_its_example_says(bundle, native):
    bundle.add("driver.py", "def launch(kernel, call): kernel(call.x)")
    job = native("scale", driver="files/driver.py", refuses=[RAGGED], check_cases=[], cases=[])
    report = bundle.run(replace(job, language="cute-dsl", examples=[["f32[8]"]]))
    assert "compiled for f32[8]" in report.runs["scale"]["refusals"][RAGGED]


def test_cutile_launches_are_looked_up_among_its_cubins(bundle):
    bundle.add("cubins.json", "[]")
    bundle.add(
        "tile.py",
        """
        import cuda.tile as ct

        @ct.kernel
        def kernel(block): ...

        def scale(*arguments, block):
            ct.launch(0, (1,), kernel, (block,))
        """,
    )
    job = variant("scale", source="files/tile.py", refuses=[RAGGED], check_cases=[], cases=[])
    job = replace(job, language="cutile", cubins="files/cubins.json", keywords={"block": 64})
    assert "no example compiled kernel(64)" in bundle.run(job).runs["scale"]["refusals"][RAGGED]
