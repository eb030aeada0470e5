"""The `haliflow` command."""

import os
import signal
import sys
from typing import NoReturn

from . import _native


def main() -> NoReturn:
    # Python's own handler would not run until the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.exit(_native._run_command([os.fsencode(argument) for argument in sys.argv]))


if __name__ == "__main__":
    main()
