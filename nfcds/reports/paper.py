"""A report as a paper's table: a line per row, and the scores of each setting side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from nfcds.figures.contents import Contents
from nfcds.figures.model import Report, Row, setting_text
from nfcds.figures.standings import INTERVAL, MARKS, Standings


@dataclass(frozen=True)
class Cell:
    text: str
    mark: str = ""
    """`best`, `tie` or nothing."""
    below: Sequence[str] = ()
    """The difference from the baseline, and its interval."""


@dataclass(frozen=True)
class Block:
    """Columns under one title, each with a cell per row."""

    title: str
    columns: dict[str, list[Cell]]


@dataclass(frozen=True)
class Table:
    labels: Sequence[str]
    blocks: Sequence[Block]
    notes: Sequence[str] = ()
    title: str = ""
    shared: dict[str, list[Cell]] = field(default_factory=dict)
    """The columns that would be the same in every block."""

    def frame(self) -> pd.DataFrame:
        columns = [("", head, cells) for head, cells in self.shared.items()]
        columns += [
            (b.title, head, cells) for b in self.blocks for head, cells in b.columns.items()
        ]
        return pd.DataFrame({(title, head): cells for title, head, cells in columns}, self.labels)


def paper_tables(contents: Contents, intervals: bool = False) -> list[Table]:
    """The measured table, and then the published one if there is one."""
    report, standings = contents.report, contents.standings
    labels = list(dict.fromkeys(row.label for group in report.groups for row in group.rows))
    blocks = [_block(one, labels, report.shown, intervals) for one in standings]
    shared = {
        head: cells
        for head, cells in blocks[0].columns.items()
        if head in ("calls", *report.shown) and all(b.columns.get(head) == cells for b in blocks)
    }
    blocks = [
        Block(block.title, {k: v for k, v in block.columns.items() if k not in shared})
        for block in blocks
    ]
    notes = [*report.protocols, differing_note(report), *report.notes]
    if any(rows for one in standings for rows in one.best.values()):
        notes.append(MARKS)
    if any(row.state for group in report.groups for row in group.rows):
        notes.append("A starred score is of a row that is not finished.")
    if intervals:
        baselines = dict.fromkeys(group.rows[group.baseline].label for group in report.groups)
        notes.append(
            f"Beneath each score: its difference from {' or '.join(baselines)}, and the {INTERVAL}."
        )
    blocks, notes = [b for b in blocks if b.columns], [note for note in notes if note]
    if not report.published:
        return [Table(labels, blocks, notes, shared=shared)]
    return [Table(labels, blocks, (), "Measured", shared), _published(report, notes)]


def differing_note(report: Report) -> str:
    """Each row's values of all the settings that differ between rows."""
    found: dict[str, list[Row]] = {}
    for row in (row for group in report.groups for row in group.rows):
        found.setdefault(row.label, []).append(row)
    parts, several = [], False
    for label, rows in found.items():
        pairs = []
        for key in dict.fromkeys(key for row in rows for key in row.settings):
            values = [setting_text(row.settings, key) for row in rows]
            several |= len(set(values)) > 1
            if set(values) != {"–"}:
                pairs.append(f"{key}={'/'.join(values) if len(set(values)) > 1 else values[0]}")
        parts += [f"{label}: {' '.join(pairs)}."] if pairs else []
    order = " (values with slashes follow the order of the columns)" if several else ""
    return f"What differs between the rows{order}. {' '.join(parts)}" if parts else ""


def _block(one: Standings, labels: list[str], shown: Sequence[str], intervals: bool) -> Block:
    columns: dict[str, dict[str, Cell]] = {}

    def put(head: str, row: Row, cell: Cell) -> None:
        columns.setdefault(head, {})[row.label] = cell

    for i, row in enumerate(one.rows):
        if row.calls is not None:
            put("calls", row, Cell(f"{row.calls:g}"))
        for score in one.scores:
            difference = intervals and one.differences[score.name].get((i, one.group.baseline))
            below = str(difference).split(" ", 1) if difference else ()
            text = score.text(one.means[score.name][i]) + ("*" if row.state else "")
            put(score.title, row, Cell("–" if text == "–*" else text, one.mark(i, score), below))
        for key in shown:
            put(key, row, Cell(row.facts.get(key, "–")))
    filled = {
        head: [cells.get(label, Cell("–")) for label in labels] for head, cells in columns.items()
    }
    return Block(one.group.name, filled)


def _published(report: Report, notes: Sequence[str]) -> Table:
    columns = [column for fields in report.published.values() for column in fields.values()]
    labels = list(dict.fromkeys(label for column in columns for label in column))
    blocks = [
        Block(name, {k: [Cell(v.get(label, "–")) for label in labels] for k, v in fields.items()})
        for name, fields in report.published.items()
    ]
    return Table(labels, blocks, notes, "Published")
