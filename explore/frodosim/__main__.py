"""`frodosim` and `python -m frodosim`: readies the process, and hands over to the command line."""

import os
import signal
import sys


def main() -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, beside the workers
    # While modules load there is nothing to tidy, and no one yet to catch a KeyboardInterrupt.
    handler = signal.getsignal(signal.SIGINT)
    if handler is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from frodosim import cli

    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:  # closed by the shell, as with 2>&-
            setattr(sys, stream, open(os.devnull, "w"))  # noqa: PTH123, SIM115
    signal.signal(signal.SIGINT, handler)
    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
