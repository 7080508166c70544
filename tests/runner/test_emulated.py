"""What the runner makes of the lines that the model of tcgen05 prints."""

import pytest

from bundles import RAGGED, variant

KERNEL = """
import ctypes

def speaks(x, y):
    ctypes.CDLL(None).puts({said!r}.encode())
    {ending}
"""
RIGHT, WRONG, TRAPS = "y.copy_(2 * x)", "y.copy_(x)", "stops_the_gpu(x, y)"


def run(bundle, said, ending):
    bundle.add("kernels.py", KERNEL.format(said=said, ending=ending))
    return bundle.run(variant("speaks", own_kernels=[], cases=[]), emulates="sm100")


@pytest.mark.parametrize("ending", [RIGHT, WRONG, TRAPS])
def test_a_fault_counts_whatever_follows_and_only_a_trap_costs_the_worker(bundle, ending):
    report = run(bundle, "tcgen05 fault: tensor memory is never freed", ending)
    fault = {"code": "model-fault", "message": "tensor memory is never freed", "case": RAGGED}
    assert (report.faults, report.is_spoilt) == ({"speaks": fault}, ending == TRAPS)


def test_what_the_model_lacks_is_not_held_against_the_kernel(bundle):
    report = run(bundle, "tcgen05 fault: not modelled: a sparse MMA", TRAPS)
    assert report.skip == ("not-modelled", "speaks: the model lacks a sparse MMA")


@pytest.mark.parametrize(
    ("ending", "codes"), [(RIGHT, {}), (WRONG, {"speaks": "suspect-descriptor"})]
)
def test_a_suspicion_counts_only_if_the_output_is_wrong(bundle, capsys, ending, codes):
    assert run(bundle, "tcgen05 suspects: wrong swizzle", ending).codes == codes
    assert "wrong swizzle" in capsys.readouterr().err


def test_an_error_that_the_model_says_nothing_of_keeps_its_code(bundle):
    assert run(bundle, "the kernel's own line", WRONG).codes == {"speaks": "wrong-output"}
