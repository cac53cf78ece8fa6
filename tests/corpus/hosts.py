"""Makes a library generate its programs, for the recording layer. None is really built, so no result means anything."""

import contextlib
import ctypes
import sys

import numpy as np
import pyopencl as cl


def handle(thing):
    return ctypes.c_void_p(thing.int_ptr)


def clblast():
    ctypes.CDLL("libclblast.so.1").CLBlastFillCache(handle(cl.get_platforms()[0].get_devices()[0]))


def clfft():
    library = ctypes.CDLL("libclFFT.so.2")
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    library.clfftSetup(None)
    single, double, interleaved, planar, hermitian, real, out_of_place = 1, 2, 1, 2, 3, 5, 2
    for lengths in ([8], [30], [77], [256], [1000], [65536], [64, 48], [16, 16, 16]):
        for precision, given, made in (
            (single, interleaved, interleaved),
            (double, planar, planar),
            (single, real, hermitian),
        ):
            plan = ctypes.c_size_t()
            sizes = (ctypes.c_size_t * 3)(*lengths)
            library.clfftCreateDefaultPlan(ctypes.byref(plan), handle(queue.context), len(lengths), sizes)
            library.clfftSetPlanPrecision(plan, precision)
            library.clfftSetLayout(plan, given, made)
            if given != interleaved:
                library.clfftSetResultLocation(plan, out_of_place)
            library.clfftBakePlan(plan, 1, ctypes.byref(handle(queue)), None, None)


def opencv_steps(cv2):
    box, turn = np.ones((5, 5), np.uint8), cv2.getRotationMatrix2D((30, 30), 17, 1.1)
    alone = """pyrDown pyrUp transpose integral integral2 equalizeHist sumElems countNonZero meanStdDev minMaxLoc norm
        dft split bitwise_not convertScaleAbs exp log sqrt moments fastNlMeansDenoising setIdentity patchNaNs"""
    paired = "add subtract multiply divide absdiff max bitwise_xor magnitude phase cartToPolar polarToCart accumulate"
    given = {
        "resize": [((37, 41),), ((32, 32), None, 0, 0, cv2.INTER_AREA), ((99, 99), None, 0, 0, cv2.INTER_NEAREST)],
        "cvtColor": [(cv2.COLOR_BGR2GRAY,), (cv2.COLOR_BGR2HSV,), (cv2.COLOR_BGR2Lab,), (cv2.COLOR_BGR2YUV,)],
        "Sobel": [(cv2.CV_32F, 1, 0)], "Laplacian": [(cv2.CV_32F, None, 5)], "GaussianBlur": [((7, 7), 2)],
        "blur": [((5, 5),)], "filter2D": [(-1, box / 25)], "medianBlur": [(3,)], "bilateralFilter": [(5, 9, 9)],
        "erode": [(box,)], "warpAffine": [(turn, (64, 64))], "warpPerspective": [(np.eye(3), (64, 64))],
        "Canny": [(60, 160)], "cornerHarris": [(3, 3, 0.04)], "threshold": [(9, 99, cv2.THRESH_BINARY)],
        "flip": [(0,)], "repeat": [(2, 2)], "reduce": [(0, cv2.REDUCE_MAX)], "inRange": [(3, 99)],
        "copyMakeBorder": [(2, 2, 2, 2, cv2.BORDER_REFLECT)], "HoughLines": [(1, 0.1, 9)], "normalize": [(None,)],
    }  # fmt: skip
    steps = [lambda m, name=name: getattr(cv2, name)(m) for name in alone.split()]
    steps += [lambda m, name=name: getattr(cv2, name)(m, m) for name in paired.split()]
    steps += [lambda m, name=name, rest=rest: getattr(cv2, name)(m, *rest) for name in given for rest in given[name]]
    flows = [cv2.DISOpticalFlow_create(), cv2.FarnebackOpticalFlow_create(), cv2.optflow.DualTVL1OpticalFlow_create()]
    filters = [cv2.createCLAHE(), cv2.createBackgroundSubtractorMOG2(), cv2.createBackgroundSubtractorKNN()]
    return [
        *steps,
        *(lambda m, flow=flow: flow.calc(m, m, None) for flow in flows),
        *(each.apply for each in filters),
        lambda m: cv2.matchTemplate(m, cv2.UMat(m, (0, 9), (0, 9)), cv2.TM_CCORR),
        lambda m: cv2.gemm(m, m, 1, m, 1),
        lambda m: cv2.StereoBM_create(16, 9).compute(m, m),
        lambda m: cv2.BFMatcher_create().match(m, m),
        cv2.FastFeatureDetector_create().detect,
    ]


def opencv():
    import cv2

    gray = np.random.default_rng(0).integers(0, 255, (64, 64), np.uint8)
    for step in opencv_steps(cv2):
        for picture in (gray, np.dstack([gray] * 3), np.float32(gray)):
            # Most operations take only some types.
            with contextlib.suppress(cv2.error):
                step(cv2.UMat(picture))


if __name__ == "__main__":
    {"clblast": clblast, "clfft": clfft, "opencv": opencv}[sys.argv[1]]()
