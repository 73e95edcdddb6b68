"""`python -m frodosim`."""

import sys

from frodosim.cli import main

if __name__ == "__main__":
    sys.exit(main())
