"""Matrices of 16-bit rows. A case may set `dtype`, `x_stride` and `y_stride`."""

import torch

from kwiki.runner.api import Call, Case, Tensors

# In the order of ElementType in include/row_team/elements.cuh.
DTYPES = ["bfloat16", "float16"]


def dtype_of(case: Case) -> torch.dtype:
    dtype: torch.dtype = getattr(torch, getattr(case, "dtype", DTYPES[0]))
    return dtype


def empty(case: Case, stride_name: str) -> torch.Tensor:
    strides = (getattr(case, stride_name, case.cols), 1)
    return torch.empty_strided((case.rows, case.cols), strides, dtype=dtype_of(case))


def as_input(case: Case, values: torch.Tensor) -> torch.Tensor:
    """The runner fills the gaps between its rows with NaN."""
    return empty(case, "x_stride").copy_(values)


def outputs(case: Case) -> Tensors:
    return {"y": empty(case, "y_stride")}


def layout_of(call: Call) -> tuple[int, ...]:
    """What a launcher takes after its pointers: the type, the shape and both strides."""
    element_type = DTYPES.index(getattr(call, "dtype", DTYPES[0]))
    return element_type, call.rows, call.cols, call.x.stride(0), call.y.stride(0)
