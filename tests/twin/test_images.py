# A kernel keeps to one line, so that its findings are easy to place.
# ruff: noqa: E501
"""The bounds of images, for writes and for reads that no sampler makes valid, and races on their pixels."""

from application import ApplicationTest

IMAGES = '''
kernels = build("""const sampler_t clamped = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
const sampler_t raw = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
int fetch(read_only image2d_t in, sampler_t how, int2 at) { return read_imagei(in, how, at).x; }
kernel void put(write_only image2d_t out, int shift) { write_imagei(out, (int2)(get_global_id(0), get_global_id(1) + shift), 7); }
kernel void safe(read_only image2d_t in, global int *out) { out[0] = fetch(in, clamped, (int2)(-5, 99)) + read_imagei(in, raw, (int2)(7, 3)).x; }
kernel void bare(read_only image2d_t in, global int *out) { out[0] = read_imagei(in, (int2)(8, 0)).x; }
kernel void fixed(read_only image2d_t in, global int *out) { out[0] = read_imagei(in, raw, (float2)(-0.5f, 0)).x; }
kernel void given(read_only image2d_t in, sampler_t how, global int *out) { out[0] = fetch(in, how, (int2)(0, 4)); }
""")
image = cl.Image(context, RW, cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.SIGNED_INT32), shape=(8, 4))
out = ints([-1])
def sampler(mode):
    return cl.Sampler(context, False, mode, cl.filter_mode.NEAREST)
kernels["put"](queue, (8, 4), None, image, int32(0))
'''


class Images(ApplicationTest):
    def test_valid_accesses(self):
        done = self.application(
            IMAGES
            + """
kernels["safe"](queue, (1,), None, image, out)
print(read(out))
kernels["given"](queue, (1,), None, image, sampler(cl.addressing_mode.CLAMP_TO_EDGE), out)
print(read(out))
"""
        )
        self.expect_findings(done)
        self.assertEqual(done.out, "[14]\n[7]\n")

    def test_strays(self):
        done = self.application(
            IMAGES
            + """
kernels["put"](queue, (8, 4), None, image, int32(1))
kernels["bare"](queue, (1,), None, image, out)
kernels["fixed"](queue, (1,), None, image, out)
kernels["given"](queue, (1,), None, image, sampler(cl.addressing_mode.NONE), out)
print(read(out))
"""
        )
        places = [("put", 4), ("bare", 6), ("fixed", 7), ("given", 3)]
        self.expect_findings(done, *[("out-of-bounds", kernel, line) for kernel, line in places])
        self.assertEqual(done.of_type("finding")[0]["count"], 8)
        self.assertEqual(done.out, "[0]\n")

    def test_races_on_pixels(self):
        done = self.application(
            IMAGES
            + '''
kernels = build("""kernel void halved(write_only image2d_t out) { write_imagei(out, (int2)(get_global_id(0) / 2, 3), (int)get_global_id(0)); }
kernel void agreed(write_only image2d_t out) { write_imagei(out, (int2)(0, 0), 7); }
kernel void aliased(write_only image2d_t a, write_only image2d_t b) { if (get_global_id(0)) write_imagei(a, (int2)(1, 1), 1); else write_imagei(b, (int2)(1, 1), 2); }
kernel void ordered(write_only image2d_t out) { int x = get_local_id(0); write_imagei(out, (int2)(x, 0), 1); barrier(CLK_GLOBAL_MEM_FENCE); write_imagei(out, (int2)(7 - x, 0), 2); }
kernel void unfenced(write_only image2d_t out) { int x = get_local_id(0); write_imagei(out, (int2)(x, 0), 1); barrier(CLK_LOCAL_MEM_FENCE); write_imagei(out, (int2)(7 - x, 0), 2); }
""")
kernels["halved"](queue, (2,), None, image)
kernels["agreed"](queue, (8,), None, image)
kernels["aliased"](queue, (2,), None, image, image)
kernels["ordered"](queue, (8,), (8,), image)
kernels["unfenced"](queue, (8,), (8,), image)
queue.finish()
'''
        )
        found = {finding["kernel"]: finding for finding in done.of_type("finding")}
        self.assertEqual(
            {kernel: finding["kind"] for kernel, finding in found.items()},
            {"halved": "data-race", "agreed": "same-value-race", "aliased": "data-race", "unfenced": "missing-fence"},
        )
        self.assertEqual(found["halved"]["coordinate"], [0, 3, 0])

    def test_unset_channels_matter_only_if_the_image_has_them(self):
        done = self.application(
            IMAGES
            + '''
kernels = build("""void put(write_only image2d_t out) { int4 pixel; pixel.w = 1; write_imagei(out, (int2)(0, 0), pixel); }
kernel void grey(write_only image2d_t out) { put(out); }
kernel void colour(write_only image2d_t out) { put(out); }
""")
kernels["grey"](queue, (1,), None, cl.Image(context, RW, cl.ImageFormat(cl.channel_order.A, cl.channel_type.SIGNED_INT32), shape=(8, 4)))
kernels["colour"](queue, (1,), None, image).wait()
'''
        )
        self.expect_findings(done, ("uninitialized-use", "colour", 1))
