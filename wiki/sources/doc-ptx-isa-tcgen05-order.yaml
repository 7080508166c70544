id: doc-ptx-isa-tcgen05-order
title: "PTX ISA 9.4: the order of tcgen05 instructions"
url: https://docs.nvidia.com/cuda/parallel-thread-execution/#tcgen05-memory-consistency-model
authors: NVIDIA
locator: "Version 9.4, section 9.7.18: Pipelined tcgen05 Instructions; Issue Granularity; Tables 48 and 63"
summary: "It orders more pairs of instructions than version 9.1 did, but only within one warp."
