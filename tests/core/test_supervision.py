"""The runner's parent: what a fault costs, and what it refuses to believe."""

import ast
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import fake_worker
from kwiki.runner.bundle_run import require_fit
from kwiki.runner.cuda import Device, model_of
from kwiki.runner.faults import CannotRun
from kwiki.runner.job import JOB_FORMAT, Job
from kwiki.runner.supervisor import Supervisor
from support import REPOSITORY, gpu

H100 = Device(**gpu())


def snippet(*names, is_isolated=False):
    variants = [SimpleNamespace(name=name, is_native=True, packages=[]) for name in names]
    return SimpleNamespace(variants=variants, is_isolated=is_isolated)


def job_for(architecture, emulates=None):
    return Job(JOB_FORMAT, "test", architecture, 13, {}, [], emulates)


@pytest.fixture
def supervisor():
    watching = Supervisor(Path(), job_for("sm90"), hang_seconds=3, serve=fake_worker.serve)
    yield watching
    watching.stop()


def test_a_hang_or_a_crash_costs_only_its_variant(supervisor):
    runs = supervisor.run(snippet("first", "hangs", "crashes", "last"), 7, 0).runs
    codes = {name: run["fault"] and run["fault"]["code"] for name, run in runs.items()}
    assert codes == {"first": None, "hangs": "hang", "crashes": "crash", "last": None}
    assert "Segmentation fault" in runs["crashes"]["fault"]["message"]
    assert runs["hangs"]["fault"]["case"] == "a-case"


def test_a_killed_worker_is_no_kernels_fault_and_the_next_snippet_runs(supervisor):
    with pytest.raises(CannotRun, match="killed from outside"):
        supervisor.run(snippet("is-killed"), 7, 0)
    assert supervisor.run(snippet("fine"), 7, 0).runs["fine"]["fault"] is None


def test_only_trusted_snippets_share_a_worker(supervisor):
    jobs = [snippet("a"), snippet("a"), snippet("a", is_isolated=True), snippet("a")]
    first, second, isolated, after = (supervisor.run(job, 7, 0).runs["a"]["worker"] for job in jobs)
    assert first == second
    assert len({second, isolated, after}) == 3


@pytest.mark.parametrize(
    ("architecture", "driver", "code"),
    [("sm100", (13, 0), "wrong-architecture"), ("sm90", (12, 8), "driver-too-old")],
)
def test_a_machine_that_does_not_fit_is_told_why(architecture, driver, code):
    require_fit(job_for("sm90"), H100, (13, 0))
    with pytest.raises(CannotRun) as raised:
        require_fit(job_for(architecture), H100, driver)
    assert raised.value.code == code


def test_a_real_blackwell_is_no_host_for_the_model():
    with pytest.raises(CannotRun, match="the model of sm100 runs only on sm90"):
        require_fit(job_for("sm90", emulates="sm100"), Device(**gpu("b200", "sm100")), (13, 0))


def test_gpu_models_that_differ_in_speed_have_different_names():
    names = [
        "NVIDIA H100 80GB HBM3",
        "NVIDIA H100 PCIe",
        "NVIDIA H200",
        "NVIDIA GeForce RTX 3090 Ti",
    ]
    assert list(map(model_of, names)) == ["h100", "h100-pcie", "h200", "rtx-3090-ti"]


def test_the_runner_imports_only_torch_and_the_standard_library():
    imported, parts = set(), ("runner", "emulator")
    for path in (each for part in parts for each in REPOSITORY.glob(f"tools/kwiki/{part}/*.py")):
        for node in ast.walk(ast.parse(path.read_text(), feature_version=(3, 10))):
            if isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    own = tuple(f"kwiki.{part}" for part in parts)
    outside = {name.split(".")[0] for name in imported if not name.startswith(own)}
    assert outside - sys.stdlib_module_names == {"torch"}
