"""The one place that reads users' files and writes results, with limits and clear errors."""

from frodosim.files.arguments import StrPath as StrPath
from frodosim.files.keys import read_key as read_key
from frodosim.files.reading import read_bytes as read_bytes
from frodosim.files.reading import read_text as read_text
from frodosim.files.toml import read_toml as read_toml
from frodosim.files.writing import check_output as check_output
from frodosim.files.writing import is_same_file as is_same_file
from frodosim.files.writing import open_atomic as open_atomic
from frodosim.files.writing import write_atomic as write_atomic
