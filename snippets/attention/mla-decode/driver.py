import mla_models

from kwiki.runner.api import Call, Kernel


def launch(kernel: Kernel, call: Call) -> None:
    mla_models.launch(kernel, call)
