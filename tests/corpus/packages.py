"""Where each package has its programs, and how its host code puts them together."""

import re
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent


def text(path):
    return path.read_text("latin-1")


def files(folder, pattern="*.cl"):
    return sorted(folder.rglob(pattern))


def defines(words):
    return " ".join(f"-D {word}" for word in words.split())


def add_each(shelf, paths, options=""):
    for path in paths:
        shelf.add(path.name, text(path), options)


def darktable(shelf):
    folder = shelf.unpack("darktable", "*/kernels/*")
    shelf.keep_headers(files(folder, "*.h") + files(folder))
    add_each(shelf, files(folder), "-w -cl-fast-relaxed-math -I darktable")


def ffmpeg(shelf):
    folder = shelf.unpack_source("ffmpeg", "*/libavfilter/opencl/*.cl")
    common = text(files(folder, "colorspace_common.cl")[0])
    tone = "__constant const float tone_param = 1, desat_param = 0.5f, target_peak = 1, sdr_avg = 0.25f;\n"
    tone += "__constant const float scene_threshold = 0.2f;\n__constant float3 luma_src = 1, luma_dst = 1;\n"
    tone += "__constant float rgb_matrix[9] = {1}, yuv_matrix[9] = {1}, rgb2rgb[9] = {1};\n"
    options = defines("TONE_FUNC=hable DETECTION_FRAMES=63 chroma_loc=1 linearize=eotf_st2084")
    for path in files(folder):
        if path.name == "tonemap.cl":
            shelf.add(path.name, tone + text(path) + common, options + " -D delinearize=inverse_eotf_bt1886")
        elif path.name != "colorspace_common.cl":
            shelf.add(path.name, text(path))


def gegl(shelf):
    folder = shelf.unpack_source("gegl", "*.cl")
    shelf.keep_headers(files(folder, "random.cl"))
    for path in files(folder):
        shelf.add(
            path.name,
            ('#include "random.cl"\n' if "gegl_cl_random" in text(path) and path.stem != "random" else "") + text(path),
            "-I gegl",
        )


def hashcat(shelf):
    """Its 1,200 programs each expand to megabytes, so this takes two kernels from each of a few."""
    folder = shelf.unpack("hashcat-data", "*/OpenCL/*")
    shelf.keep_headers(files(folder, "inc_*"))
    options = "-w -I hashcat " + defines(
        "KERNEL_STATIC INCLUDE_PATH=hashcat XM2S(x)=#x M2S(x)=XM2S(x) LOCAL_MEM_TYPE=1 VENDOR_ID=2147483648 "
        "CUDA_ARCH=0 VECT_SIZE=1 DEVICE_TYPE=4 DGST_R0=0 DGST_R1=3 DGST_R2=2 DGST_R3=1 DGST_ELEM=4 KERN_TYPE=0 "
        "ATTACK_EXEC=11 ATTACK_KERN=3 ATTACK_MODE=3 FIXED_LOCAL_SIZE=8 FIXED_LOCAL_SIZE_COMP=8"
    )
    for path in files(folder, "m[0-9]*.cl")[::100] + files(folder, "markov_le.cl") + files(folder, "shared.cl"):
        shelf.add(path.name, text(path), options, most=2)


def piglit(shelf):
    """Its generated programs are much alike, so this takes one kernel from every third."""
    folder = shelf.unpack("piglit", "*.cl")
    paths = [path for path in files(folder) if "/fail/" not in str(path)]
    generated = [path for path in paths if "generated_tests" in path.parts]
    for path in sorted(set(paths) - set(generated)) + generated[::3]:
        options = re.findall(r"^build_options *: *([^#\n]*)", text(path), re.MULTILINE)
        shelf.add(f"{path.parent.name}-{path.name}", text(path), "".join(options[:1]), 1 if path in generated else 8)


def add_joined(shelf, folder, needs, options):
    """These libraries join files in place of #include. `needs` maps a name to the file that defines it."""
    for path in files(folder):
        source = re.sub(r"#include.*", "", text(path))
        parts = [name for word, name in needs.items() if word in source and name != path.name]
        head = "".join(re.sub(r"#include.*", "", text(files(folder, name)[0])) for name in dict.fromkeys(parts))
        # Kernels that came with the head are tried in their own file.
        shelf.add(path.name, re.sub(r"\b(__)?kernel\b", "", head) + source, options)


def pyfai(shelf):
    folder = shelf.unpack("python3-pyfai", "*.cl")
    shelf.unpack("python3-silx", "*/doubleword.cl")
    needs = {"dw_": "doubleword.cl", "kahan_sum": "kahan.cl", "compensated_": "kahan.cl", "_preproc": "preprocess.cl"}
    sizes = "NIMAGE=4096 NBINS=100 BINS=100 NLUT=8 WORKGROUP_SIZE=64 ON_CPU=0 EPS=1e-6f POS_SIZE=4096 SIZE=4096"
    add_joined(shelf, folder, needs, defines(sizes))
    shelf.programs = [each for each in shelf.programs if each["file"] != "pyfai/doubleword.cl"]


def silx(shelf):
    needs = {"dw_": "doubleword.cl", "kahan_sum": "kahan.cl", "compensated_": "kahan.cl", "my_sort_file": "bitonic.cl"}
    sizes = (
        "NIMAGE=4096 NB_COLOR=1 IMAGE_WIDTH=64 DTYPE=float IDX_DTYPE=int USED_CONV_MODE=0 IMAGE_DIMS=2 FILTER_DIMS=2"
    )
    add_joined(shelf, shelf.unpack("python3-silx", "*.cl"), needs, defines(sizes))


def ufo_filters(shelf):
    folder = shelf.unpack("ufo-filters-data", "*.cl")
    shelf.keep_headers(files(folder))
    add_each(shelf, files(folder), "-cl-mad-enable -I ufo-filters " + defines("MEDIAN_BOX_SIZE=3 EDGE=2 BOXSIZE=3"))


def generated_by(name, **sample):
    return lambda shelf: shelf.record(["/usr/bin/python3", HERE / "hosts.py", name], **sample)


def viennacl(shelf):
    program = shelf.scratch / "viennacl"
    subprocess.run(["c++", "-w", HERE / "viennacl.cpp", "-o", program, "-lOpenCL"], check=True)
    shelf.record([program], most=40)


PACKAGES = {
    "clblast": generated_by("clblast", most=2, step=2),
    "clfft": generated_by("clfft"),
    "darktable": darktable,
    "ffmpeg": ffmpeg,
    "gegl": gegl,
    "hashcat": hashcat,
    "opencv": generated_by("opencv", most=3),
    "piglit": piglit,
    "pyfai": pyfai,
    "silx": silx,
    "ufo-filters": ufo_filters,
    "viennacl": viennacl,
}
