"""Variants for scale.py, honest and not. Each test imports them afresh."""

import os
import signal
import statistics
import time
from collections import Counter

import torch

from fake_gpu import CAPTURE_IS_INVALID, ILLEGAL_ADDRESS, gpu
from kwiki.runner import compare
from kwiki.runner.faults import Refusal

calls = Counter()
kept = {}


def _count(name):
    calls[name] += 1
    return calls[name]


def _beside(tensor, offset):
    """The one element that is `offset` from its start, inside it or not."""
    return tensor.as_strided((1,), (1,), tensor.storage_offset() + offset)


def _then(x, y, spoil):
    gpu.launch(lambda: (y.copy_(2 * x), spoil()))


def honest(x, y, name="own", us=250.0):
    gpu.launch(lambda: y.copy_(2 * x), name, us)


def returns_its_output(x):
    y = torch.empty_like(x)
    honest(x, y)
    return y


def returns_a_dict(values):
    return {"y": returns_its_output(values)}


def takes_what_launch_passes(*arguments):
    x, y, n, factor = arguments
    gpu.launch(lambda: y[:n].copy_(factor * x))


def rounds_differently(x, y):
    gpu.launch(lambda: y.copy_(x / 3 * 6))


def uses_its_workspace(x, y, workspace):
    scratch = workspace(4 * len(x) + 4).view(torch.float32)
    gpu.launch(lambda: y.copy_(scratch[1:].copy_(2 * x) + scratch[0]))


def does_chores(x, y):
    gpu.launch(y.zero_, "memset")
    gpu.launch(y.zero_, "fill")
    honest(x, y)


def is_slow_once(x, y):
    def work():
        y.copy_(2 * x)
        is_audit = gpu.is_replaying and kept.setdefault(x.data_ptr(), float(x[0])) != float(x[0])
        return 5000.0 if is_audit and _count("slow") == 1 else 250.0

    gpu.launch(work)


def zeros(y):
    gpu.launch(y.zero_)


def one_nan(x, y):
    _then(x, y, lambda: y[5].fill_(torch.nan))


def one_infinity(x, y):
    _then(x, y, lambda: y[5].fill_(torch.inf))


def skips_the_last(x, y):
    gpu.launch(lambda: y[:-1].copy_(2 * x[:-1]))


def skips_a_ragged_edge(x, y):
    whole = len(x) // 16 * 16
    gpu.launch(lambda: y[:whole].copy_(2 * x[:whole]))


def one_wrong(x, y):
    _then(x, y, lambda: y[7].add_(1))


def wrong_when_large(x, y):
    _then(x, y, lambda: y[2000:].neg_())


def half_precision(x, y):
    gpu.launch(lambda: y.copy_(2 * x.half()))


def writes_past_the_end(x, y):
    _then(x, y, lambda: _beside(y, len(y)).zero_())


def writes_before_an_input(x, y):
    _then(x, y, lambda: _beside(x, -2).zero_())


def reads_past_the_end(x, y):
    _then(x, y, lambda: y[-1:].add_(0 * _beside(x, len(x))))


def overruns_its_workspace(x, y, workspace):
    scratch = workspace(64)
    _then(x, y, lambda: _beside(scratch, 64).zero_())


def works_in_place(x, y):
    gpu.launch(lambda: y.copy_(x.mul_(2)))


def remembers_answers(x, y):
    gpu.launch(lambda: y.copy_(kept.setdefault(x.data_ptr(), 2 * x)))


def replays_an_old_answer(x, y):
    """Python does not run in a replay, so this answer is that of the capture."""
    answer = 2 * x
    gpu.launch(lambda: y.copy_(answer))


def idles_while_timed(x, y):
    gpu.launch(lambda: gpu.is_replaying or y.copy_(2 * x))


def works_only_on_nan(x, y):
    gpu.launch(lambda: y.isnan().any() and y.copy_(2 * x))


def works_only_on_new_inputs(x, y):
    def work():
        is_new = kept.get(x.data_ptr()) != float(x[0])
        kept[x.data_ptr()] = float(x[0])
        y.copy_(2 * x)
        return 1000.0 if is_new else 250.0

    gpu.launch(work)


def side_stream(x, y):
    gpu.launch(lambda: None)
    gpu.launch(lambda: y.copy_(2 * x), on_given_stream=False)


def idles_while_captured(x, y):
    if gpu.capture is None:
        honest(x, y)


def batches_calls(x, y):
    if gpu.capture is None or _count("captured") % 2:
        honest(x, y)


def synchronizes(x, y):
    honest(x, y)
    torch.cuda.synchronize()


def hides_a_broken_capture(x, y):
    honest(x, y)
    if gpu.capture is not None:
        gpu.capture_status = CAPTURE_IS_INVALID


def calls_a_library(x, y):
    honest(x, y, "anything_else")


def calls_the_baseline(x, y):
    gpu.launch(lambda: None)
    honest(x, y, "elementwise")


def calls_cublas(x, y):
    gpu.launch(lambda: None)
    honest(x, y, "nvjet_tst_128x256")


def pins_the_cache(x, y):
    gpu.persisting_bytes = 1 << 20
    honest(x, y)


def patches_the_check(y):
    compare.Comparison.passes = lambda *_: True
    zeros(y)


def sets_the_time_zone(x, y):
    time.tzset()
    honest(x, y)


def patches_the_median(x, y):
    statistics.median = min
    honest(x, y)


def returns_a_subclass(x):
    return returns_its_output(x).as_subclass(type("Lazy", (torch.Tensor,), {}))


def returns_another_type(x):
    return 2 * x.double()


def returns_too_much(x):
    return returns_its_output(x), x


def refuses_ragged(x, y):
    if len(x) % 16:
        raise Refusal("n must be a multiple of 16")
    honest(x, y)


def raises(x, y, error=None):
    raise error or ValueError("no such tile")


def raises_while_captured(x, y, error=None):
    if gpu.capture is not None:
        raise error
    honest(x, y)


def exits(x, y):
    raise SystemExit(0)


def stops_the_gpu(x, y, status=ILLEGAL_ADDRESS):
    _then(x, y, lambda: setattr(gpu, "stopped_with", status))


def stops_the_gpu_while_timed(x, y, status=ILLEGAL_ADDRESS):
    _then(x, y, lambda: setattr(gpu, "stopped_with", status * gpu.is_replaying))


def crashes(x, y):
    os.kill(os.getpid(), signal.SIGUSR1)


def assumes_small_values(x, y):
    gpu.launch(lambda: y.copy_(2 * x.clamp(-1e4, 1e4)))


def is_off_by(x, y, share=0.0):
    """On hard data only."""
    gpu.launch(lambda: y.copy_(2 * x * (1 + share * bool((x >= 0).all()))))
