"""Exports a cubin for each different cuTile launch that an entry makes."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cuda.tile as ct
from cuda.tile import compilation

from kwiki.build.tracing.request import Request
from kwiki.build.tracing.stand_ins import Tensor, call_on_examples
from kwiki.model.language import CUBINS
from kwiki.runner import cutile

Launches = list[tuple[Any, Any]]


def _launches_as_the_runner_sees_them(request: Request) -> Launches:
    launches: Launches = []
    with cutile.stand_in_module():
        entry = request.load_entry()
    with cutile.launches_sent_to(lambda stream, grid, *launch: launches.append(launch)):
        call_on_examples(entry, request)
    for name, module in list(sys.modules.items()):
        if request.owns(vars(module).get("__file__")):
            del sys.modules[name]
    return launches


def _real_launches(request: Request) -> Launches:
    launches: Launches = []
    ct.launch = lambda stream, grid, *launch: launches.append(launch)
    call_on_examples(request.load_entry(), request)
    return launches


def _array(annotation: Any, arguments: Sequence[Any], position: int) -> tuple[Any, dict[str, Any]]:
    tensor = arguments[position]
    axes, step = range(tensor.ndim), cutile.MULTIPLE // tensor.element_size()
    # An annotation may count axes from the end. The compiler reports one that is out of range.
    fixed_extents, fixed_strides = (
        [axis for axis in axes if axis in named or axis - tensor.ndim in named]
        for named in (annotation.static_shape_dims, annotation.static_stride_dims)
    )
    traits = cutile.array_traits(arguments, position)
    unit_strides = [axis for axis in axes if f"unit stride {axis}" in traits]
    # cuTile's JIT assumes that arguments never overlap. One group for each pair that does is safe.
    overlapping = [
        f"{min(position, other)}_{max(position, other)}"
        for other, value in enumerate(arguments)
        if isinstance(value, Tensor) and other != position and f"apart from {other}" not in traits
    ]
    constraint = compilation.ArrayConstraint(
        getattr(ct, "bool_" if tensor.dtype.name == "bool" else tensor.dtype.name),
        tensor.ndim,
        index_dtype=annotation.index_dtype,
        stride_lower_bound_incl=0,
        alias_groups=overlapping,
        may_alias_internally="distinct elements" not in traits,
        stride_constant=[
            tensor.stride(axis) if axis in (fixed_strides or unit_strides) else None
            for axis in axes
        ],
        shape_constant=[tensor.shape[axis] if axis in fixed_extents else None for axis in axes],
        stride_divisible_by=[step if f"aligned stride {a}" in traits else 1 for a in axes],
        shape_divisible_by=[cutile.MULTIPLE if f"round extent {a}" in traits else 1 for a in axes],
        base_addr_divisible_by=cutile.MULTIPLE if "aligned" in traits else 1,
    )
    traits += cutile.exact_traits(tensor, fixed_extents, fixed_strides)
    return constraint, {"traits": traits, "type": annotation.index_dtype.name}


def _parameter(
    annotation: Any, arguments: Sequence[Any], position: int, value_in_runner: Any
) -> tuple[Any, dict[str, Any]]:
    """What the compiler may assume of an argument, and the same for the runner to check."""
    value = arguments[position]
    if getattr(annotation, "constant", False):
        return value, {"constant": repr(value_in_runner)}
    if isinstance(value, Tensor):
        return _array(annotation.array or ct.ArrayAnnotation(), arguments, position)
    if not isinstance(value, int | float):
        raise TypeError(f"kwiki passes arrays, numbers and constants to cuTile, not {value!r}")
    default = {bool: ct.bool_, int: ct.int32, float: ct.float32}[type(value)]
    dtype = annotation.scalar.dtype if annotation.scalar else default
    return compilation.ScalarConstraint(dtype), {"type": dtype.name}


def compile_kernels(request: Request, folder: Path) -> None:
    seen_by_runner = _launches_as_the_runner_sees_them(request)
    builds: dict[str, dict[str, Any]] = {}
    for (known, values), (kernel, arguments) in zip(
        seen_by_runner, _real_launches(request), strict=True
    ):
        name, annotations = (
            known.function.__name__,
            kernel._annotated_function.parameter_annotations,
        )
        if len(annotations) != len(arguments):
            raise TypeError(f"{name} takes {len(annotations)} arguments, not {len(arguments)}")
        pairs = [
            _parameter(annotation, arguments, position, values[position])
            for position, annotation in enumerate(annotations)
        ]
        build = {"kernel": known.identity, "parameters": [described for _, described in pairs]}
        if (key := json.dumps(build)) in builds:
            continue
        symbol = f"{name}_{len(builds)}"
        convention = compilation.CallingConvention.cutile_python_v3()
        signature = compilation.KernelSignature([each for each, _ in pairs], convention, symbol)
        cubin = folder / f"{symbol}.cubin"
        gpu_code, debug = f"sm_{request.capability}", "line" if request.with_lines else "none"
        compilation.export_kernel(
            kernel, [signature], cubin, gpu_code=gpu_code, output_format="cubin", debug_info=debug
        )
        builds[key] = build | {"symbol": symbol, "cubin": cubin.read_bytes().hex()}
    (folder / CUBINS).write_text(json.dumps(list(builds.values())))
