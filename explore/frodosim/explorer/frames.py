"""Writes a DataFrame as CSV that is safe in a spreadsheet, formatting each distinct value once."""

import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd

from frodosim.files import open_atomic
from frodosim.files.tables import safe_cell

_ROWS_AT_ONCE = 20_000


def write_frame(path: Path, frame: pd.DataFrame, digits: int) -> None:
    """Fractions keep that many significant digits, and whole numbers all of theirs."""

    def text(value: object) -> str:
        if isinstance(value, float):
            return f"{value:.0f}" if 10**digits <= abs(value) < 1e15 else f"{value:.{digits}g}"
        return str(safe_cell(value)).replace("\r", "\n").replace("\0", "")

    def texts(column: "pd.Series[float]") -> np.ndarray:
        codes, distinct = pd.factorize(column)  # a missing value has the code -1
        return np.array([*map(text, distinct.tolist()), ""], object)[codes]

    with open_atomic(path) as file:
        for start in range(0, max(len(frame), 1), _ROWS_AT_ONCE):
            part, out = frame.iloc[start : start + _ROWS_AT_ONCE], io.StringIO()
            writer = csv.writer(out, lineterminator="\n")
            if start == 0:
                writer.writerow(map(text, frame.columns))
            writer.writerows(zip(*(texts(part[name]) for name in part.columns), strict=True))
            file.write(out.getvalue().encode(errors="replace"))
