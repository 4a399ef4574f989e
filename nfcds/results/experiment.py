"""An experiment: its table, verdicts and figure."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

import pandas as pd
from pydantic import NonNegativeFloat

from nfcds.config.run_settings import score_or
from nfcds.config.yaml_files import Strict
from nfcds.figures.contents import Contents
from nfcds.figures.figure import Figure
from nfcds.figures.model import setting_text
from nfcds.metrics.posterior import COLUMNS
from nfcds.metrics.scores import SCORES
from nfcds.results.comparison import difference
from nfcds.results.contrast import contrasts
from nfcds.results.run import Run, over_seeds, score_cells
from nfcds.runs.record import Record

VERDICTS = ["claim", "setting", "row", "against", "score", "margin"]
VERDICTS += ["difference", "images", "verdict", "to decide"]
RECONSTRUCTED = (
    "† Settings that are our reconstruction: DD-NRLG's guidance, μ and ζ; DiffPIR's λ and ζ; "
    "DDPG's outside super-resolution; and the radius for any method but DD-NRLG."
)


class Claim(Strict):
    """That `row` has a better `score` than `against`, or is worse by less than `margin`."""

    claim: str
    row: str
    against: str
    score: Annotated[str, score_or()]
    margin: NonNegativeFloat = 0


class Presentation(Strict):
    """What an experiment file says of how to show its results."""

    title: str = ""
    about: str = ""
    figure: Literal["scores", "trajectories", "spectra", "methods"] = "scores"
    show: list[str] = []
    claims: list[Claim] = []


class Place(Strict):
    """Where a cell's evaluation lies, and the figures that a paper gives for it."""

    row: str
    column: str
    place: str
    published: dict[str, str] = {}


class Layout(Presentation):
    """Attributes:
    published: The protocol of the published figures.
    flattered: How many of the images also tuned the preset.
    """

    name: str
    cells: list[Place]
    size: str = ""
    published: str = ""
    flattered: int = 0


@dataclass(frozen=True)
class Experiment:
    path: Path
    record: Record
    tracked: str = ""
    """Where W&B has it, if it has just been run."""

    def __repr__(self) -> str:
        return f"Experiment({str(self.path)!r})"

    @cached_property
    def layout(self) -> Layout:
        return Layout(**self.record.layout)

    @cached_property
    def cells(self) -> list[tuple[Place, Run]]:
        return [(cell, Run(self.path / cell.place)) for cell in self.layout.cells]

    @cached_property
    def grid(self) -> dict[str, dict[str, list[Run]]]:
        """By column and row, a run per seed."""
        grid: dict[str, dict[str, list[Run]]] = defaultdict(dict)
        for cell, run in self.cells:
            grid[short_name(cell.column)].setdefault(cell.row, []).append(run)
        return dict(grid)

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """A row per cell and image."""
        frames = {(c.row, c.column, run.summary["seed"]): run.metrics for c, run in self.cells}
        names = ["row", "column", "seed"]
        return pd.concat(frames, names=names).reset_index(names).reset_index(drop=True)

    @cached_property
    def results(self) -> pd.DataFrame:
        """A row per cell, in numbers."""
        keys = ("seed", "recipe", "images", *SCORES, "nfe", "seconds", "lpips_network", "prior")
        extras = (*COLUMNS, "fid", "kid", "feature_network")
        return pd.DataFrame(
            {"row": cell.row, "column": cell.column}
            | {key: run.summary.get(key) for key in keys}
            | {key: run.summary[key] for key in extras if key in run.summary}
            | {"protocol": run.protocol}
            | {"what differs": self._contrasts[short_name(cell.column)][cell.row]}
            for cell, run in self.cells
        ).astype(dict.fromkeys(SCORES, float))

    @cached_property
    def table(self) -> pd.DataFrame:
        """A line per column and row, averaged over the seeds, with the published figures beside."""
        places = {(short_name(cell.column), cell.row): cell for cell in self.layout.cells}
        return pd.DataFrame(map(self._line, places.values())).fillna("–")

    @cached_property
    def contrasts(self) -> pd.DataFrame:
        """All that sets each row apart from the others, for each setting in which that varies."""
        lines = []
        for row in next(iter(self.grid.values())):
            texts = {column: found[row] for column, found in self._contrasts.items()}
            alike = len(set(texts.values())) == 1
            for column, text in [("all", next(iter(texts.values())))] if alike else texts.items():
                lines += [(row, column, text)] if text else []
        return pd.DataFrame(lines, columns=["row", "setting", "what differs"])

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        lines = []
        for claim in self.layout.claims:
            for column, rows in self.grid.items():
                found = difference(claim.score, rows[claim.row], rows[claim.against])
                named = (claim.claim, column, claim.row, claim.against, claim.score, claim.margin)
                outcome = found.verdict(claim.margin), found.to_decide(claim.margin)
                lines.append((*named, str(found), found.images, *outcome))
        return pd.DataFrame(lines, columns=VERDICTS)

    @cached_property
    def notes(self) -> list[str]:
        runs, layout = [run for _, run in self.cells], self.layout
        priors = ", ".join(dict.fromkeys(run.summary["prior"] for run in runs))
        protocols = " or ".join(dict.fromkeys(run.protocol for run in runs))
        notes = [
            f"Measured with the prior {priors} on {len(self.record.inputs)} image(s)"
            f"{layout.size and f' of {layout.size}'} and {len(runs) // len(self.table)} seed(s); "
            f"{protocols}."
        ]
        recipes = [set(run.summary["recipe"].split()) for run in runs]
        if shared := [w for w in runs[0].summary["recipe"].split() if all(w in r for r in recipes)]:
            notes.append(f"Every row has {' '.join(shared)}.")
        if any(cell.published for cell in layout.cells):
            notes.append(
                f"Published: {layout.published} Published and measured figures differ "
                "in protocol and are not comparable; compare the rows within each."
            )
        if any(map(_reconstructed, runs)):
            notes.append(RECONSTRUCTED)
        if layout.flattered:
            notes.append(
                f"Warning: {layout.flattered} of these images were also used to tune the preset, "
                "so the rows that use it are flattered."
            )
        return notes

    @property
    def printed(self) -> list[pd.DataFrame]:
        tables = [self.table.drop(columns="what differs"), self.contrasts, self.verdicts]
        return [table for table in tables if len(table)]

    @cached_property
    def contents(self) -> Contents:
        """What its page, its figures and its paper's table show."""
        from nfcds.results.experiment_report import contents_of

        return contents_of(self)

    def figure(self) -> Figure:
        return self.contents.headline

    @cached_property
    def labels(self) -> dict[str, str]:
        """A row has its dagger in every column if it has it in one."""
        marked = {cell.row for cell, run in self.cells if _reconstructed(run)}
        return {cell.row: cell.row + " †" * (cell.row in marked) for cell in self.layout.cells}

    @cached_property
    def _contrasts(self) -> dict[str, dict[str, str]]:
        return {
            column: contrasts({row: runs[0].settings for row, runs in rows.items()})
            for column, rows in self.grid.items()
        }

    def _line(self, cell: Place) -> dict[str, Any]:
        column = short_name(cell.column)
        runs = self.grid[column][cell.row]
        summary, values = runs[0].summary, runs[0].settings
        means = over_seeds(runs)
        line = {
            "setting": summary["task"] if len(self.grid) == 1 else column,
            "row": self.labels[cell.row],
            "recipe": summary["recipe"].rpartition(" calls=")[0],
            "calls": summary["nfe"],
            **{k: setting_text(values, k) for k in self.layout.show},
            **score_cells(means),
            "s/image": f"{means['seconds'] / max(1, means['images']):.2f}",
        }
        line |= {f"published {field}": text for field, text in cell.published.items()}
        return line | {"what differs": self._contrasts[column][cell.row]}


def short_name(column: str) -> str:
    return column.replace("task.sigma_y", "σ_y").removeprefix("task=").replace(",", " ")


def _reconstructed(run: Run) -> bool:
    names = run.settings
    if names["schedule"] != "paper" or names["task"] == "generate":
        return False
    unpublished = names["method"] in ("ddpg", "idpg") and names["task"] != "sr"
    return names["method"] in ("dd_nrlg", "diffpir") or names["filter"] != "none" or unpublished
