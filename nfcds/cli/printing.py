"""What each command prints of its result."""

import shlex
from typing import Any

import pandas as pd
import yaml
from rich import box
from rich.console import Console
from rich.table import Table


def show(*frames: pd.DataFrame) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 1000
    for frame in (frame for frame in frames if len(frame)):
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
        for title in frame.columns:
            table.add_column(str(title), overflow="fold")
        for row in frame.itertuples(index=False):
            table.add_row(*(" ".join(str(cell).split()) for cell in row))
        with console.capture() as captured:
            console.print(table)
        print(*(line.rstrip() for line in captured.get().splitlines()), sep="\n")


def settings(command: str, found: dict[str, Any]) -> None:
    documents = [found] if command in ("sweep", "fit", "experiment") else found.values()
    unicode = Console().encoding.startswith("utf")
    print(yaml.safe_dump_all(documents, sort_keys=False, allow_unicode=unicode), end="")


def restore(restored: Any) -> None:
    show(restored.table)
    print(f"Pictures are in {restored.path}")


def evaluate(run: Any) -> None:
    show(run.table)
    print(f"With {run.protocol}.", f"Pictures are in {run.path / 'images'}", run.tracked, sep="\n")


def multirun(runs: Any) -> None:
    show(runs.table, runs.contrasts)
    protocols = [f"With {protocol}." for protocol in runs.protocols]
    print(*protocols, f"Pictures are in {runs.path}", *runs.tracked, sep="\n")


def score(run: Any) -> None:
    show(run.table.drop(columns=["task", "seconds"]))
    print(f"With {run.protocol}.")
    print(f"The scores are in {run.path / 'metrics.csv'}", run.tracked, sep="\n")


def sweep(found: Any) -> None:
    for _, row in found.winners.iterrows():
        show(row.drop("study").rename_axis("study").reset_index(name=row["study"]))
    show(found.contrasts)
    print(found.description, *found.advice, f"The report is {found.path / 'report.html'}", sep="\n")
    print(f"To explore the trials: optuna-dashboard {shlex.quote(found.storage)}")
    print(found.tracked)


fit = sweep


def experiment(found: Any) -> None:
    show(*found.printed)
    print(*found.notes, f"The figure is {found.path / found.layout.name}.pdf", sep="\n")
    print(f"The report is {found.path / 'report.html'}", found.tracked, sep="\n")


def reproduce(found: dict[str, Any]) -> None:
    lines = [
        (name, each.contents.answer.headline, each.path / "report.html")
        for name, each in found.items()
    ]
    show(pd.DataFrame(lines, columns=["part", "answer", "report"]))
    print(*dict.fromkeys(each.tracked for each in found.values()), sep="\n")


def check(estimate: Any) -> None:
    show(estimate.cells)
    print(
        f"{len(estimate.cells)} cells and {estimate.cells['network calls'].sum():,} network calls"
    )
    print(f"Estimated time: {estimate.duration}")


def report(found: Any) -> None:
    show(*found.tables)
    print(f"The report is {found.path}")


def fetch(weights: pd.DataFrame) -> None:
    show(weights)
    print("They need no network now." if len(weights) else "These settings need no weights.")


def sync(count: int) -> None:
    print(f"Uploaded {count} run(s) to W&B." if count else "There is nothing left to upload.")
