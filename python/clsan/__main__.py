"""The clsan command that goes with this package."""

import os
import signal
import sys

from ._loading import installation


def main() -> None:
    # Python ignores these, which the checked program would inherit.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    command = installation() / "bin/clsan"
    os.execv(command, [str(command), *sys.argv[1:]])


if __name__ == "__main__":
    main()
