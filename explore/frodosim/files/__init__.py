"""The one place that reads users' files and writes results, with limits and clear errors."""

from frodosim.files.arguments import StrPath
from frodosim.files.ownership import adopt, overwriting
from frodosim.files.reading import read_bytes, read_text
from frodosim.files.toml import read_toml
from frodosim.files.writing import (
    check_output,
    is_same_file,
    open_atomic,
    write_atomic,
    write_files,
    write_own,
)

__all__ = [
    "StrPath",
    "adopt",
    "check_output",
    "is_same_file",
    "open_atomic",
    "overwriting",
    "read_bytes",
    "read_text",
    "read_toml",
    "write_atomic",
    "write_files",
    "write_own",
]
