"""Ways to say one thing in OpenCL C, from the files of idioms/. To teach the generator a construct, add a paragraph.

A paragraph has lines for the top of the file (`^ `), statements, and a last line `=> EXPRESSION` if it has a value.
`$a` to `$g` and `$A` to `$D` are fresh names and `$T` an integer type. `$true`, `$false` and `$one` are so in every
work-item, and `$either` is any condition. Each file's first line explains the rest.

An idiom that does not do what its file says costs nothing but the aim: the oracle, not the idiom, gives the answer.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

CALL = re.compile(r"\$(step|bump)\(((?:[^()]|\([^()]*\))*)\)")


@cache
def idioms(name: str) -> list[str]:
    return (Path(__file__).with_name("idioms") / f"{name}.txt").read_text().strip().split("\n\n")[1:]


def filled(line: str, word: Callable[[str], str], call: Callable[[str, str], str] | None = None) -> str:
    line = CALL.sub(lambda found: call(found[1], found[2]), line)
    return re.sub(r"\$(\w+)", lambda found: word(found[1]), line)
