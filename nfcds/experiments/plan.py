"""An experiment file, and the cells that it asks for."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from nfcds.config.overrides import (
    MAX_CELLS,
    Overrides,
    WrittenGrid,
    WrittenOverrides,
    narrowed,
    setting_name,
)
from nfcds.config.resolving import Request, check_all_used
from nfcds.config.spec import Spec
from nfcds.config.yaml_files import Strict, read_yaml, shipped, validated
from nfcds.errors import naming, require, suggest
from nfcds.results.experiment import Presentation

TAKEN = ("results", "verdicts")  # their CSV files are every experiment's


class ExperimentFile(Presentation):
    overrides: WrittenOverrides = {}
    rows: dict[str, WrittenOverrides] = Field(min_length=1)
    columns: WrittenGrid = [{}]
    seeds: list[int] | None = Field(None, min_length=1)
    published: str | None = None


@dataclass(frozen=True)
class Cell:
    row: str
    column: str
    spec: Spec

    @property
    def name(self) -> str:
        return f"{self.row} / {self.column} / seed={self.spec.seed}"


def unseeded(name: str) -> str:
    """A cell's name, less its seed."""
    return name.rpartition(" / ")[0]


class PublishedTable(Strict):
    """Figures from a paper: per row, a list of `fields` for each setting, with its digits."""

    protocol: str
    fields: list[str]
    rows: dict[str, dict[str, list[str]]]

    def figures(self, cell: Cell) -> dict[str, str]:
        found = self.rows.get(cell.row, {}).get(cell.spec.task_label, [])
        return dict.fromkeys(self.fields, "–") | dict(zip(self.fields, found, strict=False))


@dataclass(frozen=True)
class Plan:
    name: str
    file: ExperimentFile
    cells: list[Cell]
    published: PublishedTable | None


def read_plan(path: Path, given: Overrides, request: Request, claims_only: bool = False) -> Plan:
    """`request` has the preset; the file's overrides and the `given` ones are added to it."""
    file = validated(ExperimentFile, read_yaml(path), path)
    with naming(path):
        compared = [row for claim in file.claims for row in (claim.row, claim.against)]
        for row in compared:
            require(row in file.rows, f"claims: no row {row}: {suggest(row, file.rows)}")
        if claims_only:
            require(compared, "--claims-only needs an experiment that has claims")
            file.rows = {row: changes for row, changes in file.rows.items() if row in compared}
        cells = _cells(file, given, request)
        check_all_used([cell.spec for cell in cells])
        known = {key for cell in cells for key in cell.spec.values}
        for key in file.show:
            require(key in known, f"show: no setting {key}: {suggest(key, known)}")
        published = _published(path, file.published) if file.published else None
    return Plan("table" if path.stem.casefold() in TAKEN else path.stem, file, cells, published)


def _cells(file: ExperimentFile, given: Overrides, request: Request) -> list[Cell]:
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
                    spec = request.plus(file.overrides, column, changes, seed, given).resolve()
                    # Rows may differ even in task; the first names the column.
                    name = name or setting_name(spec.task_option, spec.noise_label, column)
                    cells.append(Cell(row, name, spec))
    require(len({cell.name for cell in cells}) == count, "two columns come out the same")
    return cells


def _published(path: Path, name: str) -> PublishedTable:
    beside = path.parent / name
    found = beside if beside.is_file() else shipped("experiments/published", name)
    return validated(PublishedTable, read_yaml(found), found)
