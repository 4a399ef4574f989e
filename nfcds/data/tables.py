"""A matrix of numbers from a text file, as programs and spreadsheets write it."""

import csv
import re
from pathlib import Path

import numpy as np

from nfcds.errors import UserError, require

MAX_BYTES = 4 * 10**6
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?|[+-]?(nan|inf)", re.IGNORECASE)


def read_matrix(path: Path) -> np.ndarray:
    """Titles, comments, and the labels of rows and columns are left out."""
    require(path.stat().st_size <= MAX_BYTES, f"it is over the limit of {MAX_BYTES // 10**6} MB")
    try:
        lines = path.read_text(encoding="utf-8-sig").replace("−", "-").splitlines()
    except UnicodeDecodeError:
        raise UserError("it is not UTF-8 text; save it as CSV UTF-8") from None
    rows = _cells([line for line in lines if line.strip() and not line.startswith(("# ", "% "))])
    labelled = False
    while rows and not any(map(NUMBER.fullmatch, rows[0])):
        rows, labelled = rows[1:], True
    require(rows, "it holds no numbers")

    if not rows[0][0] and _counts(rows[0][1:]):  # pandas' to_csv, with its index
        rows, labelled = [row[1:] for row in rows[1:]], True
    elif not any(NUMBER.fullmatch(row[0]) for row in rows):
        rows = [row[1:] for row in rows]
    for number, row in enumerate(rows, 1):
        odd = next((cell for cell in row if not NUMBER.fullmatch(cell)), None)
        require(odd is None, f"row {number} holds {odd!r:.30}, which is not a number")
        require(
            len(row) == len(rows[0]),
            f"row {number} has {len(row)} numbers, but the first has {len(rows[0])}",
        )
    require(rows and rows[0], "it holds labels and no numbers")
    return _unlabelled(rows, labelled)


def _cells(lines: list[str]) -> list[list[str]]:
    last = next((line for line in reversed(lines) if re.search(r"\d", line)), "")
    delimiter = next((mark for mark in ";|\t," if mark in last.strip().rstrip(";")), " ")
    if delimiter == " ":
        lines = [" ".join(line.split()) for line in lines]
    rows = [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter=delimiter)]
    for row in rows:
        while row and not row[-1]:
            row.pop()
    rows = [row for row in rows if row]
    while rows and not any(row[0] for row in rows):
        rows = [row[1:] for row in rows]
    return rows


def _counts(cells: list[str], starts: tuple[int, ...] = (0, 1)) -> bool:
    return any(cells == [str(start + i) for i in range(len(cells))] for start in starts)


def _unlabelled(rows: list[list[str]], labelled: bool) -> np.ndarray:
    """Without a first row or column that counts 0, 1, 2…, or from 1 where that is plain."""
    values = np.array([[float(cell.replace(",", ".")) for cell in row] for row in rows])
    (height, width), whole = values.shape, np.array_equal(values, values.round())
    starts = (0, 1) if abs(height - width) == 1 or not whole else (0,)
    if min(height, width) < 2:
        return values
    header = not labelled and _counts(rows[0], starts)
    index = _counts([row[0] for row in rows], starts)
    require(
        not (whole and height == width and (header or index)),
        f"its first {'row' if header else 'column'} counts 0, 1, 2…, and could be labels or "
        "weights; remove labels, or write weights as 0.0, 1.0, 2.0…",
    )
    return values[int(header) :, int(index) :]
