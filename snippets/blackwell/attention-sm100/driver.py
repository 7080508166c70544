from kwiki.runner.api import Call, Kernel


def launch(kernel: Kernel, call: Call) -> None:
    tensors = (call.q, call.k, call.v, call.o, call.lse if call.with_lse else None)
    shape = (call.batch, call.heads, call.kv_heads, call.queries, call.keys, call.dim)
    kernel(*tensors, *shape, call.causal, float(getattr(call, "scale", call.dim**-0.5)))
