"""An experiment file, and the cells that it asks for."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeFloat

from nfcds.errors import require, suggest
from nfcds.runs.overrides import MAX_CELLS, Grid, Layer, Overrides, narrowed, setting_name
from nfcds.runs.presets import Preset
from nfcds.runs.settings import Settings, check_all_used, resolve
from nfcds.runs.userfiles import Strict, naming, read_yaml, shipped, validated
from nfcds.studies.space import values_of


class Claim(Strict):
    """That `row` has a better `score` than `against`, or is worse by less than `margin`."""

    claim: str
    row: str
    against: str
    score: Literal["psnr", "ssim", "lpips"]
    margin: NonNegativeFloat = 0


class ExperimentFile(Strict):
    title: str = ""
    about: str = ""
    overrides: Overrides = {}
    rows: dict[str, Overrides] = Field(min_length=1)
    columns: Grid = [{}]
    seeds: list[int] | None = Field(None, min_length=1)
    figure: Literal["scores", "trajectories", "spectra", "methods"] = "scores"
    show: list[str] = []
    claims: list[Claim] = []
    published: str | None = None


class Published(Strict):
    """Figures from a paper: per row, a list of `fields` for each setting, with its digits."""

    protocol: str
    fields: list[str]
    rows: dict[str, dict[str, list[str]]]


@dataclass(frozen=True)
class Cell:
    row: str
    column: str
    settings: Settings

    @property
    def name(self) -> str:
        return f"{self.row} / {self.column} / seed={self.settings.run.seed}"


@dataclass(frozen=True)
class Plan:
    name: str
    file: ExperimentFile
    cells: list[Cell]
    published: Published | None


def read_plan(path: Path, given: Layer, preset: Preset) -> Plan:
    file = validated(ExperimentFile, read_yaml(path), path)
    with naming(path):
        cells = _cells(file, given, preset)
        check_all_used([cell.settings for cell in cells])
        for row in (row for claim in file.claims for row in (claim.row, claim.against)):
            require(row in file.rows, f"claims: no row {row}: {suggest(row, file.rows)}")
        known = {key for cell in cells for key in values_of(cell.settings)}
        for key in file.show:
            require(key in known, f"show: no setting {key}: {suggest(key, known)}")
        published = _published(path, file.published) if file.published else None
    return Plan("table" if path.stem == "results" else path.stem, file, cells, published)


def _cells(file: ExperimentFile, given: Layer, preset: Preset) -> list[Cell]:
    columns = narrowed(file.columns, given)
    seeds = [{}] if "seed" in given or not file.seeds else [{"seed": seed} for seed in file.seeds]
    require(len(set(file.seeds or ())) == len(file.seeds or ()), "seeds: one is listed twice")
    count = len(file.rows) * len(columns) * len(seeds)
    require(count <= MAX_CELLS, f"its {count:,} cells are over the limit of {MAX_CELLS:,}")

    cells = []
    for column in columns:
        name = ""
        for row, changes in file.rows.items():
            with naming(f"rows.{row}"):
                for seed in seeds:
                    settings = resolve(file.overrides, column, changes, seed, given, preset=preset)
                    own = setting_name(settings.recipe, column)
                    name = name or own  # rows may differ even in task; the first names the column
                    cells.append(Cell(row, name, settings))
    require(len({cell.name for cell in cells}) == count, "two columns come out the same")
    return cells


def _published(path: Path, name: str) -> Published:
    beside = path.parent / name
    found = beside if beside.is_file() else shipped("experiments/published", name)
    return validated(Published, read_yaml(found), found)
