"""clsan, a sanitizer for OpenCL, from Python.

    import clsan
    clsan.enable()   # before anything uses OpenCL

Under pytest, pass --clsan instead. All functions but `enable` do nothing while clsan is off.
"""

from ._api import Counts, hand_out, is_enabled, label, name, take_back, unset, wait
from ._live import enable, load_ipython_extension
from ._loading import Error, TooLateError
from ._records import Finding, Gap, findings, gaps

__all__ = [
    "Counts",
    "Error",
    "Finding",
    "Gap",
    "TooLateError",
    "enable",
    "findings",
    "gaps",
    "hand_out",
    "is_enabled",
    "label",
    "load_ipython_extension",
    "name",
    "take_back",
    "unset",
    "wait",
]
