"""Prints findings as they come, in a script or a notebook."""

from __future__ import annotations

import atexit
import functools
import os
import sys
from typing import Any

from . import _api, _loading
from ._records import Reader, texts_of

is_shown_by_pytest = False


def _shell() -> Any:  # noqa: ANN401
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _name_cells(text: str) -> str:
    """A cell's code has a made-up file name, and IPython 8 knows its number."""
    for file, number in getattr(getattr(_shell(), "compile", None), "_filename_map", {}).items():
        text = text.replace(file, f"In [{number}]").replace(f"({os.path.basename(file)}:", f"(In [{number}]:")
    return text


class Printer:
    def __init__(self) -> None:
        self.reader = Reader()
        self.is_printing = False

    def show(self) -> None:
        # The interpreter may call this in the middle of itself.
        if self.is_printing:
            return
        self.is_printing = True
        try:
            while news := [*texts_of(self.reader.findings()), *self.reader.gaps()]:
                print(_name_cells("\n".join(map(str, news))), file=sys.stderr, flush=True)
        finally:
            self.is_printing = False

    def stop(self) -> None:
        _api.divert(None)
        self.show()

    def after_cell(self, _: object) -> None:
        _api.wait()
        self.show()


@functools.cache
def _start_printing() -> None:
    printer = Printer()
    _api.divert(printer.show)
    atexit.register(printer.stop)
    if shell := _shell():
        shell.events.register("pre_run_cell", lambda _: _api.label(f"In [{shell.execution_count}]"))
        shell.events.register("post_run_cell", printer.after_cell)


def _option(name: str, value: object) -> str:
    if isinstance(value, list | tuple):
        return " ".join(_option(name, each) for each in value)
    text = str(int(value)) if isinstance(value, bool) else os.fspath(value) if isinstance(value, os.PathLike) else value
    return name + "='" + str(text).replace("'", "'\"'\"'") + "'"


def enable(**options: object) -> None:
    """Turns clsan on. The options are the command's, as in `enable(check="all", suppressions="known.supp")`.

    Raises TooLateError if OpenCL has started without clsan, and Error for a wrong option.
    """
    _loading.start(" ".join(_option(name, value) for name, value in options.items()))
    if not is_shown_by_pytest:
        _start_printing()


def load_ipython_extension(_: Any) -> None:  # noqa: ANN401
    """`%load_ext clsan`."""
    enable()
