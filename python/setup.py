"""Builds clsan with CMake, and puts it into the wheel as clsan/native. CLSAN_BUILD names a build to take instead."""

import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parents[1]
VERSION = re.findall(r"project\(clsan VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]


class BuildWithClsan(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        build = os.environ.get("CLSAN_BUILD") or str(Path(self.build_lib).parent / "cmake")
        if not os.environ.get("CLSAN_BUILD"):
            subprocess.run(["cmake", "-S", ROOT, "-B", build, "-DCLSAN_TESTS=OFF"], check=True)
            subprocess.run(["cmake", "--build", build, "--parallel", str(os.cpu_count())], check=True)
        native = Path(self.build_lib, "clsan/native")
        shutil.rmtree(native, ignore_errors=True)
        subprocess.run(["cmake", "--install", build, "--prefix", native], check=True)
        shutil.rmtree(native / "lib/python3")


# The library is for one platform, but for any version of Python.
setup(
    version=VERSION,
    cmdclass={"build_py": BuildWithClsan},
    options={"bdist_wheel": {"plat_name": sysconfig.get_platform()}},
)
