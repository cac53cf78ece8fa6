"""One package's part of the corpus, and the ways to get at its programs."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import PROGRAMS

SOURCE_LIST = (
    "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian bookworm main\n"
)


class Shelf:
    def __init__(self, package, corpus, downloads):
        self.package, self.folder, self.downloads, self.programs = package, corpus / package, downloads, []

    def __enter__(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        self.downloads.mkdir(parents=True, exist_ok=True)
        self.scratch = Path(tempfile.mkdtemp())
        return self

    def __exit__(self, error, *_):
        shutil.rmtree(self.scratch)
        if not error:
            self.folder.with_suffix(".json").write_text(json.dumps(self.programs, indent=1))

    def add(self, name, source, options="", most=None):
        """`most` limits how many of its kernels are tried. A folder in -I is relative to the corpus."""
        (self.folder / name).write_text(source, "latin-1")
        program = {"package": self.package, "file": f"{self.package}/{name}", "options": options, "most": most}
        self.programs.append(program)

    def keep_headers(self, paths):
        for path in paths:
            shutil.copy(path, self.folder)

    def apt(self, *words):
        subprocess.run(["apt-get", "-qq", *words], cwd=self.downloads, check=True)

    def unpack(self, package, *patterns):
        """The files of a binary package that match, in a scratch folder."""
        if not any(self.downloads.glob(f"{package}_*.deb")):
            self.apt("download", package)
        archive = max(self.downloads.glob(f"{package}_*.deb"))
        with subprocess.Popen(["dpkg-deb", "--fsys-tarfile", archive], stdout=subprocess.PIPE) as files:
            subprocess.run(["tar", "-xC", self.scratch, "--wildcards", *patterns], stdin=files.stdout, check=True)
        return self.scratch

    def unpack_source(self, package, *patterns):
        """Likewise for a source package, through lists of its own, as few machines have deb-src lines."""
        if not any(self.downloads.glob(f"{package}_*.orig.tar.xz")):
            (self.downloads / "lists/partial").mkdir(parents=True, exist_ok=True)
            (self.downloads / "sources.list").write_text(SOURCE_LIST)
            own = [f"-oDir::Etc::SourceList={self.downloads}/sources.list", "-oDir::Etc::SourceParts=/dev/null"]
            own += [f"-oDir::State::Lists={self.downloads}/lists", f"-oDir::Cache={self.downloads}"]
            self.apt(*own, "update")
            self.apt(*own, "source", "--download-only", package)
        archive = max(self.downloads.glob(f"{package}_*.orig.tar.xz"))
        subprocess.run(["tar", "-xf", archive, "-C", self.scratch, "--wildcards", *patterns], check=True)
        return self.scratch

    def record(self, command, most=None, step=1):
        """Adds every `step`th program that a host program asks PoCL to build."""
        recorded = self.scratch / "recorded"
        recorded.mkdir()
        loader = next(Path("/usr/lib").glob("*/libOpenCL.so.1")).parent
        env = {"RECORDED": recorded, "OPENCL_LAYERS": PROGRAMS / "librecording_layer.so", "LD_LIBRARY_PATH": loader}
        env |= {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd", "OPENCV_OPENCL_DEVICE": ":ALL:0"}
        env |= {"OPENCV_OPENCL_CACHE_ENABLE": "0"}
        done = subprocess.run(command, env={**os.environ, **env}, capture_output=True, errors="replace", check=False)
        if done.returncode:
            sys.exit(f"{self.package}: its host program failed: {done.stderr[-1000:]}")
        for path in sorted(recorded.iterdir())[::step]:
            options, _, source = path.read_text("latin-1").partition("\f")
            self.add(f"{path.name[:8]}.cl", source, options, most)
