"""add-rmsnorm-models as serving engines call it: residual += x, and then x = RMSNorm(residual)."""

import add_rmsnorm_models
from add_rmsnorm_bf16 import EPSILON, work
from add_rmsnorm_models import inputs

from kwiki.runner.api import Call, Case, Kernel, Tensors

__all__ = ["inputs", "work"]

PARAMS = ["rows", "cols"]
CASES = ["32x4096", "8192x4096"]
CHECK_CASES = ["333x77", "19x40008"]
TOLERANCES = {"default": 3e-3, "unrounded-sum": 4e-3}
IN_PLACE = ["x", "residual"]
BASELINES = ["flashinfer"]
PACKAGES = {"flashinfer": ["flashinfer-python==0.6.18.post1", "apache-tvm-ffi==0.1.11"]}


def outputs(case: Case) -> Tensors:
    return {}


def reference(call: Call) -> Tensors:
    results = add_rmsnorm_models.reference(call)
    return {"x": results["y"], "residual": results["total"]}


def launch(kernel: Kernel, call: Call) -> None:
    add_rmsnorm_models.launch(kernel, Call(**vars(call), y=call.x, total=call.residual))


def flashinfer(call: Call) -> None:
    """With dependent launch. Its kernel is in CuTe DSL if that is installed, else in CUDA."""
    from flashinfer.norm import fused_add_rmsnorm

    fused_add_rmsnorm(call.x, call.residual, call.weight, EPSILON)
