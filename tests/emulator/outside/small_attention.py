"""One head of attention. A case is the number of rows in a tile."""

import torch

PARAMS = ["rows"]
CHECK_CASES = ["128", "64"]
TOLERANCES = {"default": 5e-3}
QUERIES, KEYS, FEATURES = 256, 320, 64


def inputs(case):
    lengths = {"q": QUERIES, "k": KEYS, "v": KEYS}
    return {name: torch.randn(length, FEATURES).bfloat16() for name, length in lengths.items()}


def outputs(case):
    return {"out": torch.empty(QUERIES, FEATURES)}


def reference(call):
    scores = call.q.double() @ call.k.double().T / FEATURES**0.5
    return {"out": torch.softmax(scores, 1) @ call.v.double()}


def work(case):
    return {"flops": 4 * QUERIES * KEYS * FEATURES}


def launch(kernel, call):
    kernel(call.q, call.k, call.v, call.out, call.rows)
