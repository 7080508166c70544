"""The ladder's top rung takes dense matrices and a workspace."""

import gemm_linear

from kwiki.runner.api import Call, Kernel


def launch(kernel: Kernel, call: Call) -> None:
    if size := getattr(call, "workspace_bytes", 0):
        kernel(call.a, call.b, call.c, call.m, call.n, call.k, call.workspace(size), size)
    else:
        gemm_linear.launch(kernel, call)
