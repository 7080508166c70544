"""Prepares the PTX that cuTile leaves in a cubin with line information."""

import re

_VISIBLE_PARAMETER = re.compile(r"(?m)^\.param \.[a-z](\d+)")
_HIDDEN_MAP = re.compile(r"\.hidden\s+\.param \.align 64")
_ADDRESS_OF_MAP = re.compile(r"cvta\.param\.u64\s+(%\w+),[^;]*;")
_REALIGN = """{{ .param .b64 given; st.param.b64 [given], {0}; .param .b64 copy;
call (copy), kwiki_realigned_map, (given); ld.param.b64 {0}, [copy]; }}"""


def plain_ptx(section: bytes) -> str:
    """From the section .nv_debug_ptx_txt, without what refers to source files."""
    text = section.replace(b"\0", b"\n").decode().partition(".nv_intermediate_source_section")[0]
    return _with_maps_in_place(re.sub(r"(?m)^\s*\.loc\b.*", "", text))


def _with_maps_in_place(ptx: str) -> str:
    """cuTile's host code writes tensor maps behind the parameters, at multiples of 64 bytes.

    Hopper's parameters do not start at such a multiple, so its ptxas would expect the maps
    elsewhere. They are pinned where the host puts them, and TMA gets aligned copies.
    """
    first = _HIDDEN_MAP.search(ptx)
    if first is None:
        return ptx
    end = 0
    for bits in _VISIBLE_PARAMETER.findall(ptx, 0, first.start()):
        size = int(bits) // 8
        end += -end % size + size
    padding = f".hidden .param .b8 kwiki_padding[{-end % 64}],\n" if end % 64 else ""
    rest = _HIDDEN_MAP.sub(".hidden .param .align 16", ptx[first.start() :])
    rest = _ADDRESS_OF_MAP.sub(lambda found: found[0] + _REALIGN.format(found[1]), rest)
    return ptx[: first.start()] + padding + rest
