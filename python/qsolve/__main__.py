"""The command `qsolve`."""

import signal
import sys

from . import _native


def main() -> int:
    """Run the command that the arguments name, and give its exit code."""
    # The command takes charge of Ctrl-C, unless its parent has had it ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["qsolve", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
