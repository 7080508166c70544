"""Exports a CuTe DSL function as an object file, with a launcher like a CUDA snippet's."""

import re
from pathlib import Path
from typing import Any

import cutlass
from cutlass import cute
from cutlass.cute.runtime import make_fake_compact_tensor, make_fake_stream

from kwiki.build.tracing.request import Request, dsl_runtime
from kwiki.runner.cute_dsl import ALIGNMENT
from kwiki.runner.examples import parse_tensor

_IRREGULAR_TYPES = {
    "bfloat16": "BFloat16",
    "float8_e4m3fn": "Float8E4M3FN",
    "float8_e5m2": "Float8E5M2",
    "bool": "Boolean",
}
_WRAPPER = re.compile(r"cute_dsl_dsl_wrapper\(dsl_Kernel_Module_t \*module, ([^)]*)\)")
_LAUNCHER = """#include "dsl.h"
extern "C" int {entry}({parameters}) {{
  static dsl_Kernel_Module_t loaded = [] {{
    dsl_Kernel_Module_t fresh;
    dsl_Kernel_Module_Load(&fresh);
    return fresh;
  }}();
  return cute_dsl_dsl_wrapper(&loaded, {names});
}}
"""


def _fake_tensor(text: str) -> Any:
    tensor = parse_tensor(text)
    dtype = getattr(cutlass, _IRREGULAR_TYPES.get(tensor.dtype, tensor.dtype.capitalize()))
    shape = tuple(e.size or cute.sym_int(divisibility=e.multiple_of) for e in tensor.extents)
    row_major = tuple(reversed(range(len(shape))))
    return make_fake_compact_tensor(dtype, shape, stride_order=row_major, assumed_align=ALIGNMENT)


def compile_kernels(request: Request, folder: Path) -> None:
    (example,) = request.examples
    arguments = [_fake_tensor(each) if isinstance(each, str) else each for each in example]
    compiled = cute.compile(
        request.load_entry(),
        *arguments,
        make_fake_stream(),
        **request.keywords,
        options=f"--gpu-arch {request.target} --keep-cubin --keep-ptx",
    )
    compiled.export_to_c(str(folder), "dsl", function_prefix="dsl")

    wrapper = _WRAPPER.search((folder / "dsl.h").read_text())
    parameters = wrapper[1].split(", ") if wrapper else []
    kinds = ["*" if isinstance(each, str) else type(each).__name__ for each in example]
    if len(parameters) != len(kinds) + 1 or not all(map(str.__contains__, parameters, kinds)):
        raise TypeError(
            f"{request.entry}() must take the example's arguments at run time (tensors, Int32, "
            f"Int64, Float32) and then the stream, but it takes: {', '.join(parameters)}"
        )
    names = ", ".join(re.findall(r"\w+", parameter)[-1] for parameter in parameters)
    launcher = _LAUNCHER.format(entry=request.entry, parameters=", ".join(parameters), names=names)
    (folder / "entry.cpp").write_text(launcher)
    (folder / "runtime.a").symlink_to(dsl_runtime())
