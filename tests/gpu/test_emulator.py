"""Kernels whose Blackwell code others wrote must be right under the model, with no false alarm."""

import pytest

from kwiki.emulator import HOST_ARCHITECTURE
from kwiki.measure.local import local_gpu
from support import REPOSITORY, kwiki, snippet_path

pytestmark = [pytest.mark.gpu, pytest.mark.compiler]
OUTSIDE = REPOSITORY / "tests/emulator/outside"
CUTLASS = [OUTSIDE / "cutlass_gemm.cu", "--problem"]
TRITON = [OUTSIDE / "triton_kernels.py", "--problem"]
KERNELS = {
    "cutlass-one-block": [*CUTLASS, "gemm-bf16", "-DCTAS=1"],
    "cutlass-pairs": [*CUTLASS, "gemm-bf16", "-DCTAS=2", "-DCLUSTER_COLUMNS=2"],
    "cutlass-short-pair": [*CUTLASS, "gemm-bf16", "-DCTAS=2", "-DBLOCK_ROWS=64", "-DTRANSPOSED"],
    "cutlass-nvfp4": [*CUTLASS, "gemm-nvfp4", "-DCTAS=2", "-DNVFP4"],
    "triton-types": [*TRITON, OUTSIDE / "typed_gemm.py", "--entry", "by_pointers"],
    "triton-tma": [*TRITON, "gemm-bf16", "--entry", "by_tma", "--entry", "specialized"],
    "triton-scaled": [*TRITON, OUTSIDE / "scaled_gemm.py", "--entry", "block_scaled"],
    "triton-attention": [*TRITON, OUTSIDE / "small_attention.py", "--entry", "attention"],
    "cutile": [OUTSIDE / "cutile"],
}


@pytest.fixture(autouse=True)
def _on_hopper():
    if local_gpu().architecture != HOST_ARCHITECTURE:
        pytest.skip(f"the model runs on {HOST_ARCHITECTURE}")


@pytest.mark.parametrize("name", KERNELS)
def test_an_outside_kernel_is_right(name):
    result = kwiki("bench", *KERNELS[name], "--emulate", "--json")
    assert result.status == 0, result.out + result.err
    assert result.json["emulated"]
    assert all(each["correct"] and not each["refused"] for each in result.json["kernels"])


def test_each_mistake_is_caught_by_name():
    result = kwiki("verify", "tcgen05-mistakes", "--emulate", "--json")
    assert result.status == 0, result.err
    assert "Not run" not in result.err
    assert {each["status"] for each in result.json} == {"emulated"}


def test_a_deadlock_ends_as_a_message():
    options = ["--problem", "gemm-bf16", "--entry", "lost_bytes", "--emulate", "--json"]
    (kernel,) = kwiki("bench", snippet_path("tcgen05-mistakes/mistakes.cu"), *options).json[
        "kernels"
    ]
    assert kernel["fault"]["message"].startswith("deadlock")


def test_launch_control_hands_tiles_over_even_in_a_grid_that_fits_the_gpu():
    options = ["--problem", "gemm-bf16", "--check-case", "16x8x8", "--emulate", "--json"]
    result = kwiki("bench", OUTSIDE.parent / "hands_over.cu", *options)
    faults = {
        each["name"]: each["fault"] and each["fault"]["code"] for each in result.json["kernels"]
    }
    assert faults == {"takes_rows_over": None, "drops_rows": "unwritten-output"}
