"""Tables as LaTeX that fits the text's width, and needs no package."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nfcds.reports.latex_text import LONGEST_WORD, latex_text, unbreakable, width
from nfcds.reports.paper import Block, Cell, Table

ARTICLE = 345.0  # the width of a plain article's text, in points
DIGIT = {"footnotesize": 4.25, "scriptsize": 4.0}  # in points, in a 10-point document
BOLD = 1.16
GAP = 6.0
WIDEST_LABEL = 110.0
MOST_LINES = 44  # of one tabular, which cannot break across pages
OPENING = r"""\par\begingroup
\providecommand{\toprule}{\hline}\providecommand{\midrule}{\hline}%
\providecommand{\bottomrule}{\hline}% booktabs' rules are used if it is loaded
\setlength{\tabcolsep}{3pt}\setlength{\parindent}{0pt}"""


def latex(tables: Sequence[Table], room: float = ARTICLE) -> str:
    """Settings stand side by side as far as `room` points allow, and then go on beneath."""
    layouts = [[_Layout(table, size, room) for table in tables] for size in DIGIT]
    chosen = min(layouts, key=lambda each: sum(len(layout.bands()) for layout in each))
    lines = [OPENING, "\\" + chosen[0].size]
    for layout in chosen:
        lines += [line for band in layout.bands() for line in layout.tabulars(band)]
        notes = (latex_text(note, int(room / 10)) for note in layout.table.notes)
        lines += [rf"{{\raggedright {note}\par}}" for note in notes]
    return "\n".join([*lines, r"\endgroup", ""])


@dataclass(frozen=True)
class _Layout:
    """Widths are in points, with the gap between columns."""

    table: Table
    size: str
    room: float

    def bands(self) -> list[list[Block]]:
        """The blocks of each tabular. One that is too wide by itself is split."""
        free = self.room - self._label_width
        shared = [Block("", self.table.shared)] if self.table.shared else []
        bands = [shared]
        for block in self.table.blocks:
            for piece in self._pieces(block, free):
                if sum(map(self._block_width, [*bands[-1], piece])) > free:
                    again = sum(map(self._block_width, [*shared, piece])) <= free
                    bands.append(list(shared) if again else [])
                bands[-1] = [*bands[-1], piece]
        return [piece for band in bands for piece in self._fitted(band, free)]

    def tabulars(self, band: list[Block]) -> Iterator[str]:
        columns = [cells for block in band for cells in block.columns.values()]
        rows = [
            self._row(label, [c[i] for c in columns]) for i, label in enumerate(self.table.labels)
        ]
        wraps = int(max(map(self._width, self.table.labels), default=0) // WIDEST_LABEL)
        step = max(1, MOST_LINES // (max(map(len, rows), default=1) + 2 * wraps))
        for first in range(0, len(rows), step):
            yield rf"\begin{{tabular}}{{@{{}}l{'r' * len(columns)}@{{}}}}"
            yield from (r"\toprule", *self._head(band), r"\midrule")
            yield from (line for row in rows[first : first + step] for line in row)
            yield from (r"\bottomrule", r"\end{tabular}\par\smallskip")

    def _head(self, band: list[Block]) -> Iterator[str]:
        titles = [""]
        for block in band:
            count = len(block.columns)
            title = self._boxed(block.title, self._block_width(block) - GAP, r"\centering")
            titles.append(rf"\multicolumn{{{count}}}{{c}}{{{title}}}")
        if any(block.title for block in band):
            yield " & ".join(titles) + r" \\"
        heads = [
            self._boxed(head, self._column_width(head, cells) - GAP, r"\raggedleft")
            for block in band
            for head, cells in block.columns.items()
        ]
        yield " & ".join([latex_text(self.table.title), *heads]) + r" \\"

    def _row(self, label: str, cells: list[Cell]) -> list[str]:
        def marked(cell: Cell) -> str:
            text = self._boxed(_minus(cell.text), WIDEST_LABEL, r"\raggedleft", "t")
            command = {"best": r"\textbf", "tie": r"\underline"}.get(cell.mark)
            return f"{command}{{{text}}}" if command else text

        lines = [[self._boxed(label, WIDEST_LABEL, r"\raggedright", "t"), *map(marked, cells)]]
        for i in range(max((len(cell.below) for cell in cells), default=0)):
            below = (latex_text(_minus("".join(cell.below[i : i + 1]))) for cell in cells)
            lines.append(["", *(text and rf"{{\tiny {text}}}" for text in below)])
        return [" & ".join(line) + r" \\" for line in lines]

    def _boxed(self, text: str, room: float, align: str, anchor: str = "b") -> str:
        if self._width(text) <= room:
            return latex_text(text)
        return (
            rf"\parbox[{anchor}]{{{room:.0f}pt}}{{{align} {latex_text(text, LONGEST_WORD)}\strut}}"
        )

    def _pieces(self, block: Block, free: float) -> Iterator[Block]:
        columns: dict[str, list[Cell]] = {}
        for head, cells in block.columns.items():
            if columns and self._block_width(Block(block.title, columns | {head: cells})) > free:
                yield Block(block.title, columns)
                columns = {}
            columns[head] = cells
        yield Block(block.title, columns)

    def _fitted(self, band: list[Block], free: float) -> list[list[Block]]:
        if len(band) == 1:
            return [[piece] for piece in self._pieces(band[0], free)]
        return [band] if band else []

    @property
    def _label_width(self) -> float:
        return min(WIDEST_LABEL, max(map(self._width, [self.table.title, *self.table.labels])))

    def _block_width(self, block: Block) -> float:
        columns = sum(self._column_width(*column) for column in block.columns.items())
        return max(columns, self._longest_piece(block.title) + GAP)

    def _column_width(self, head: str, cells: list[Cell]) -> float:
        widths = [self._width(_minus(c.text)) * (BOLD if c.mark == "best" else 1) for c in cells]
        widths += [0.87 * self._width(_minus(text)) for cell in cells for text in cell.below]
        return GAP + max(min(WIDEST_LABEL, max(widths, default=0)), self._longest_piece(head))

    def _longest_piece(self, text: str) -> float:
        """The narrowest that a heading can be set."""
        return max((self._width(piece) + 1 for piece in unbreakable(text)), default=0)

    def _width(self, text: str) -> float:
        return DIGIT[self.size] * width(text)


def _minus(text: str) -> str:
    """A number's hyphens as minus signs."""
    return re.sub(r"(?<![\w.])-(?=\d)", "−", text)
