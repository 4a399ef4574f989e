"""Tables as text. What users named stays text in every format."""

import re
from collections.abc import Sequence

import pandas as pd

FORMULA = re.compile(r"^(?=['=+\-@\t\r])")
LATEX = {char: "\\" + char for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "σ": r"$\sigma$",
    "α": r"$\alpha$",
    "μ": r"$\mu$",
    "ζ": r"$\zeta$",
    "×": r"$\times$",
    "†": r"$\dagger$",
    "–": "--",
}


def csv(frame: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = frame.map(lambda cell: FORMULA.sub("'", cell) if isinstance(cell, str) else cell)
    return safe.to_csv(index=False, lineterminator="\n")


def markdown_text(text: str) -> str:
    return re.sub(r"([\\|<>*`\[\]&])", r"\\\1", text)


def markdown(frame: pd.DataFrame) -> str:
    rows = [[markdown_text(cell) for cell in row] for row in cells(frame)]
    rows.insert(1, ["---"] * frame.shape[1])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def latex(frame: pd.DataFrame, notes: Sequence[str]) -> str:
    """For the booktabs package, with the notes beneath."""

    def text(cell: str) -> str:
        return cell.translate(str.maketrans(LATEX)).replace(r"$\sigma$\_y", r"$\sigma_y$")

    head, *body = (" & ".join(map(text, row)) + r" \\" for row in cells(frame))
    begin = r"\begin{tabular}{ll" + "r" * (frame.shape[1] - 2) + "}"
    lines = [begin, r"\toprule", head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
    return "\n".join([*lines, *(rf"\par{{\footnotesize {text(note)}}}" for note in notes)]) + "\n"


def cells(frame: pd.DataFrame) -> list[list[str]]:
    rows = [frame.columns, *frame.itertuples(index=False)]
    return [[" ".join(str(cell).split()) for cell in row] for row in rows]
