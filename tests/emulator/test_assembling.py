"""The model compiles, its layouts are CUTLASS's, and what the rewriter writes is valid PTX."""

import subprocess
from contextlib import nullcontext
from pathlib import Path

import pytest

from kwiki import emulator
from kwiki.build.emulated import model_ptx
from kwiki.build.toolchain import find_toolchain, require_cutlass
from kwiki.emulator.assemble import assemble
from kwiki.emulator.forms import FORMS, form_of
from kwiki.emulator.syntax import Unsupported, instructions
from kwiki.measure import local
from kwiki.model.evidence import ResultFile
from kwiki.runner.cuda import Device
from kwiki.runner.job import read_job
from support import KERNEL, MANIFEST, gpu, made_up_record, write_result

pytestmark = pytest.mark.compiler
HERE = Path(__file__).parent
EVERY_FORM = (HERE / "every_form.ptx").read_text()


def assembled(ptx):
    toolchain = find_toolchain()
    return assemble(ptx, model_ptx(toolchain).read_text(), toolchain.program("ptxas"))


def test_layouts_and_formats_are_those_of_cutlass(tmp_path):
    toolkit = find_toolchain().home / "include"
    device = Path(emulator.__file__).parent / "device"
    includes = [f"-I{each}" for each in (require_cutlass()[0], toolkit, toolkit / "cccl", device)]
    command = ["g++", "-std=c++20", "-w", *includes, HERE / "against_cute.cpp"]
    subprocess.run([*command, "-o", tmp_path / "compare"], check=True)
    printed = subprocess.run([tmp_path / "compare"], capture_output=True, text=True, check=True)
    tallies = [line.split() for line in printed.stdout.splitlines()]
    assert len(tallies) == 7
    assert [each for each in tallies if each[1] == "0" or each[2] != "0"] == []


def test_every_form_is_blackwell_ptx_and_becomes_hopper_ptx(tmp_path):
    used = [form_of(each) for each, _, _ in instructions(EVERY_FORM)]
    assert [form.name.pattern for form in FORMS if form not in used] == []
    ptxas = find_toolchain().program("ptxas")
    command = [ptxas, "-arch=sm_100a", HERE / "every_form.ptx", "-o", tmp_path / "real.cubin"]
    subprocess.run(command, check=True)
    assert assembled(EVERY_FORM).startswith(b"\x7fELF")


def test_what_neither_the_model_nor_hopper_has_is_named():
    start = EVERY_FORM.partition(".visible")[0]
    body = ".reg .f32 %f; redux.sync.max.f32 %f, %f, -1; ret;"
    with pytest.raises(Unsupported, match=r"redux"):
        assembled(f"{start}.visible .entry k() {{ {body} }}")


def bundle_for_model(wiki):
    options = ["--problem", "scale", "--case", "4096", "--emulate"]
    return wiki.run("bench", wiki.root / KERNEL, *options, "--bundle", wiki.root / "b"), options


def test_bench_bundles_only_checks_and_reports_them_as_emulated(wiki):
    result, options = bundle_for_model(wiki)
    assert result.status == 0, result.err
    job = read_job(wiki.root / "b")
    assert (job.architecture, job.emulates) == ("sm90", "sm100")
    variants = job.snippets[0].variants
    assert [each.name for each in variants] == ["launch_scalar", "launch_vectorized"]
    assert all(not each.cases and "4096" in each.check_cases for each in variants)
    dump = [find_toolchain().program("cuobjdump"), "-lelf", wiki.root / "b" / variants[0].source]
    cubins = subprocess.run(dump, capture_output=True, text=True, check=True).stdout
    assert "sm_90a" in cubins and "sm_100" not in cubins

    errors = {"4096": {"rel_l2": 0.0}}
    runs = {v.name: {"fingerprint": v.fingerprint, "errors": errors} for v in variants}
    record = made_up_record("bench", runs) | {"emulates": "sm100"}
    options += ["--result", write_result(wiki.root / "result.json", bench=record)]
    assert "for sm100, emulated on Test H100" in wiki.run("bench", wiki.root / KERNEL, *options).out
    report = wiki.run("bench", wiki.root / KERNEL, *options, "--json").json
    assert report["emulated"] and [k["correct"] for k in report["kernels"]] == [True, True]


def test_a_bundle_names_the_instruction_that_the_model_lacks(wiki):
    shift = 'asm volatile("tcgen05.shift.cta_group::1.down [%0];" ::"r"(0));'
    wiki.edit(KERNEL, "if (i < n) y[i] = 2.0f * x[i];", shift)
    result, _ = bundle_for_model(wiki)
    assert result.status == 2
    assert "not-modelled" in result.err and "tcgen05.shift.cta_group::1.down" in result.err


def test_a_kernel_that_only_the_model_can_catch_never_goes_to_a_real_gpu(wiki):
    wiki.edit(MANIFEST, "entry: launch_scalar", "entry: launch_scalar\n    fault: model-fault")
    for flag, wanted in (
        ("--all", {"vectorized", "torch"}),
        ("--emulate", {"scalar", "vectorized"}),
    ):
        result = wiki.run("bundle", wiki.root / "b", "--architecture", "sm100", flag)
        assert result.status == 0, result.err
        assert {each.name for each in read_job(wiki.root / "b").snippets[0].variants} == wanted


@pytest.fixture
def hopper(monkeypatch):
    """A GPU whose runner checks nothing, and finds every case right."""
    jobs = []

    def run_here(builds, device, is_trusted=True, waiting=None, emulate=False):
        with local.local_bundle(builds, "sm100", is_trusted, emulate) as (folder, _):
            jobs.append(job := read_job(folder))
        (snippet,) = job.snippets
        runs = {
            each.name: {
                "fingerprint": each.fingerprint,
                "code": each.code,
                "errors": {case: {"rel_l2": 0.0} for case in each.check_cases},
            }
            for each in snippet.variants
        }
        record = made_up_record(snippet.name, runs) | {"emulates": job.emulates}
        return ResultFile.model_validate({"bundle": "test", "records": {snippet.name: record}})

    monkeypatch.setattr(local, "find_device", lambda: Device(**gpu()))
    monkeypatch.setattr(local, "standing_by", lambda _: nullcontext())
    monkeypatch.setattr("kwiki.measure.verify.torch_python", lambda: "python3")
    for module in ("trial", "verify"):
        monkeypatch.setattr(f"kwiki.measure.{module}.run_here", run_here)
    return jobs


def test_hopper_runs_the_model_and_its_record_survives_a_rename(wiki, hopper, monkeypatch):
    options = ["--problem", "scale", "--architecture", "sm100", "--emulate"]
    assert "emulated on Test H100" in wiki.run("bench", wiki.root / KERNEL, *options).out
    wiki.claim({"error": {"variant": "scalar", "at_most": 0.001}})
    assert wiki.run("verify", "--emulate", "--record").status == 0
    assert [job.emulates for job in hopper] == ["sm100", "sm100"]
    assert wiki.verdict("extra")["status"] == "emulated"

    monkeypatch.setattr("kwiki.measure.verify.local_gpu", lambda: None)
    for path in (KERNEL, MANIFEST):
        wiki.write(path, wiki.read(path).replace("scalar_kernel", "plain_kernel"))
    assert wiki.verdict("extra")["status"] == "stale"
    assert wiki.run("verify", "--record").status == 0 and len(hopper) == 2
    assert wiki.verdict("extra")["status"] == "emulated"


def test_another_gpu_cannot_host_the_model(wiki, monkeypatch):
    monkeypatch.setattr(local, "find_device", lambda: Device(**gpu("a100", "sm80")))
    for command in (["verify"], ["bench", wiki.root / KERNEL, "--problem", "scale"]):
        result = wiki.run(*command, "--emulate")
        assert result.status == 2 and "the model needs sm90" in result.err
