"""Filters for signals on an OpenCL device. Three of them have a planted fault, marked FAULT."""

import pyopencl as cl
import pyopencl.array as cla
from pyopencl.elementwise import ElementwiseKernel

GROUP = 64

SOURCE = """
kernel void scale(global float *out, global const float *in, float factor) {
    size_t i = get_global_id(0);
    out[i] = factor * in[i];
}

kernel void accumulate(global float *total, global const float *in) {
    size_t i = get_global_id(0);
    total[i] += in[i]; // FAULT: the caller never clears `total`
}

kernel void mirror(global float *out, global const float *in) {
    local float tile[64];
    size_t i = get_local_id(0);
    tile[i] = in[get_global_id(0)]; // FAULT: no barrier follows
    out[get_global_id(0)] = tile[63 - i];
}
"""


class Filters:
    def __init__(self, queue: cl.CommandQueue) -> None:
        self.queue = queue
        self.kernels = {each.function_name: each for each in cl.Program(queue.context, SOURCE).build().all_kernels()}
        self.subtract = ElementwiseKernel(
            queue.context,
            "float *out, const float *x",
            "out[i] = x[i + 1] - x[i]",  # FAULT: the last element has no successor
            "subtract",
        )

    def scaled(self, signal: cla.Array, factor: float) -> cla.Array:
        out = cla.empty_like(signal)
        self.kernels["scale"](self.queue, signal.shape, None, out.data, signal.data, signal.dtype.type(factor))
        return out

    def differences(self, signal: cla.Array) -> cla.Array:
        out = cla.empty_like(signal)
        self.subtract(out, signal)
        return out

    def total(self, signals: list[cla.Array]) -> cla.Array:
        out = cla.empty_like(signals[0])
        for signal in signals:
            self.kernels["accumulate"](self.queue, signal.shape, None, out.data, signal.data)
        return out

    def mirrored(self, signal: cla.Array) -> cla.Array:
        out = cla.empty_like(signal)
        self.kernels["mirror"](self.queue, signal.shape, (GROUP,), out.data, signal.data)
        return out
