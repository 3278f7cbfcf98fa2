"""Tables of numbers, as loggers and spreadsheets save them."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError

LARGEST_FILE = 500_000_000  # bytes
_NUMBER = re.compile(r"[-+\u2212]?[\d.,]*\d[\d.,]*([eE][-+]?\d+)?")
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")  # but not a spreadsheet's error
_GROUPED = r"[-+]?[1-9]\d{0,2},\d{3}"
_DATE = r"\d{4}-\d\d-\d\d[T ]\d\d:.*"


@dataclass
class CsvFile:
    """Cells stay text until a column is asked for, so unused columns may hold anything."""

    path: Path
    delimiter: str
    names: list[str]  # empty without a header
    cells: pd.DataFrame  # indexed by line number

    def numbers(self, column: int) -> np.ndarray:
        cells = self.cells[column].str.replace("\u2212", "-")
        if cells.str.fullmatch(_DATE).all():
            return seconds(pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True))
        if cells.str.contains(",").any():
            self._check_decimal_commas(column)
            cells = cells.str.replace(",", ".")
        values = pd.to_numeric(cells, errors="coerce").to_numpy(float)
        if not np.isfinite(values).all():
            raise self._error(column, ~np.isfinite(values), "is not a finite number")
        return values

    def _check_decimal_commas(self, column: int) -> None:
        cells = self.cells[column]
        with_comma = cells.str.contains(",").to_numpy()
        if cells.str.contains(".", regex=False).any():
            raise self._error(column, with_comma, "has a comma where others have a point")
        if self.delimiter != ";" and cells[with_comma].str.fullmatch(_GROUPED).all():
            raise self._error(column, with_comma, "may have a decimal or a thousands comma")

    def _error(self, column: int, bad: np.ndarray, fault: str) -> InputError:
        line = self.cells.index[bad][0]
        name = repr(self.names[column]) if self.names else column
        cell = self.cells[column][line]
        return InputError(f"{self.path}, line {line}, column {name}: {cell!r} {fault}")


def seconds(stamps: "pd.Series[pd.Timestamp]") -> np.ndarray:
    return (stamps - stamps.iloc[0]).dt.total_seconds().to_numpy(float)


def read_csv(path: Path) -> CsvFile:
    """Finds the delimiter and the header, and skips titles, comments and empty rows."""
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path}: larger than {LARGEST_FILE // 10**6} MB; cut or thin it first")
    text = path.read_text("utf-8-sig", errors="replace")
    if "\0" in text:
        raise InputError(f"{path}: not UTF-8 text; save it as 'CSV UTF-8'")
    lines = text.split("\n")
    delimiter = _delimiter(lines)
    rows = _rows(path, lines, delimiter)
    data = {line: row for line, row in rows.items() if not _COMMENT.match(row[0])}
    numeric = [line for line, row in data.items() if _is_numeric(row)]
    if not numeric:
        raise InputError(f"{path}: found no rows with two or more numbers")
    usual = Counter(len(data[line]) for line in numeric).most_common(1)[0][0]
    names = _header([row for line, row in rows.items() if line < numeric[0]], usual)
    body = {line: row for line, row in data.items() if line >= numeric[0]}
    width = len(names) or usual
    for line, row in body.items():
        # With commas for both jobs, a number splits into two cells.
        if len(row) > width or (len(row) != usual and not names):
            raise InputError(f"{path}, line {line}: {len(row)} cells, where {width} were expected")
    padded = [row + [""] * (width - len(row)) for row in body.values()]
    return CsvFile(path, delimiter, names, pd.DataFrame(padded, index=list(body), dtype=str))


def _delimiter(lines: list[str]) -> str:
    sample = [line.strip() for line in lines if any(map(str.isdigit, line))][-50:]
    common = (mark for mark in ";\t|" if 2 * sum(mark in line for line in sample) > len(sample))
    has_commas = any("," in line for line in sample[len(sample) // 2 :])
    return next(common, "," if has_commas else " ")


def _rows(path: Path, lines: list[str], delimiter: str) -> dict[int, list[str]]:
    """The rows that hold anything, by line number, without their trailing empty cells."""
    if delimiter == " ":
        lines = [re.sub("^# +", "#", line.strip()) for line in lines]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = {}
    try:
        for cells in reader:
            row = [cell.strip() for cell in cells]
            while row and not row[-1]:
                row.pop()
            if row:
                rows[reader.line_num] = row
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from None
    return rows


def _is_numeric(row: list[str]) -> bool:
    return sum(_NUMBER.fullmatch(cell) is not None for cell in row) >= 2


def _header(above: list[list[str]], width: int) -> list[str]:
    """The last row that names the columns. Units in a row below it join their names."""
    full = [row for row in above if sum(map(bool, row)) >= max(width - 1, 2) and len(row) >= width]
    if not full:  # a header that is too short is kept, so that the mismatch is reported
        return above[-1] if above and len(above[-1]) > 1 and above[-1][0][:1] != "#" else []
    if above[-1] is not full[0] and _are_units(above[-1]):
        names = full[-2] if full[-1] is above[-1] else full[-1]
        units = above[-1] + [""] * len(names)
        return [
            f"{name} ({unit.strip('[]()')})" if unit.strip("-") else name
            for name, unit in zip(names, units, strict=False)
        ]
    return [full[-1][0].lstrip("# "), *full[-1][1:]]


def _are_units(row: list[str]) -> bool:
    return any(
        cell.strip("[]()").lower() in ("s", "ms", "us", "sec", "nm", "v", "-") for cell in row
    )
