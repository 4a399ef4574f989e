"""Tables as text. What users named stays text in every format."""

import re

import pandas as pd

from nfcds.reports.paper import Cell, Table

FORMULA = re.compile(r"^(?=['=+\-@\t\r])")


def csv(frame: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = frame.map(lambda cell: FORMULA.sub("'", cell) if isinstance(cell, str) else cell)
    return safe.to_csv(index=False, lineterminator="\n")


def markdown_text(text: str) -> str:
    """An underscore between letters means nothing in Markdown, and is left readable."""
    return re.sub(r"[\\|<>*`\[\]&~$#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def markdown(frame: pd.DataFrame) -> str:
    return piped([[markdown_text(cell) for cell in row] for row in cells(frame)])


def wide_markdown(table: Table) -> str:
    """With its notes. Markdown has no underline, so a tie is in italics."""

    def text(cell: Cell) -> str:
        stars = {"best": "**", "tie": "*"}.get(cell.mark, "")
        return stars + markdown_text(cell.text) + stars

    frame = table.frame()
    heads = [table.title or "row", *(": ".join(filter(None, pair)) for pair in frame.columns)]
    rows = [[markdown_text(label), *map(text, row)] for label, *row in frame.itertuples()]
    notes = (markdown_text(note.replace("Underlined ties", "Italic ties")) for note in table.notes)
    return piped([[*map(markdown_text, heads)], *rows]) + "".join(f"\n{note}\n" for note in notes)


def piped(rows: list[list[str]]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def cells(frame: pd.DataFrame) -> list[list[str]]:
    rows = [frame.columns, *frame.itertuples(index=False)]
    return [[" ".join(str(cell).split()) for cell in row] for row in rows]
