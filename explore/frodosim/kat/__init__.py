"""Known-answer files: making the official ones on the model, and checking a user's."""

from frodosim.kat.checking import CheckedFile, Mismatch, check_file
from frodosim.kat.making import MadeFile, make_file

__all__ = ["CheckedFile", "MadeFile", "Mismatch", "check_file", "make_file"]
