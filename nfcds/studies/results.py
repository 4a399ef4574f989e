"""What a finished experiment shows: its table, verdicts, figure and report."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from nfcds.reports import experiment_plots, tables
from nfcds.reports.figures import encoded
from nfcds.reports.page import Section, render
from nfcds.reports.saved import SavedRun
from nfcds.reports.tables import lpips_title, number
from nfcds.runs.folder import RunFolder
from nfcds.runs.images import Inputs
from nfcds.runs.scores import SCORES
from nfcds.runs.settings import Settings
from nfcds.studies.comparison import MOST_WIPES, PAIRING, difference, differences, sliders
from nfcds.studies.plan import Plan
from nfcds.studies.space import values_of

VERDICTS = [
    "claim",
    "setting",
    "row",
    "against",
    "score",
    "margin",
    "difference",
    "images",
    "verdict",
]
RECONSTRUCTED = (
    "† Settings that are our reconstruction: DD-NRLG's guidance, μ and ζ; DiffPIR's λ and ζ; "
    "DDPG's outside super-resolution; and the radius for any method but DD-NRLG."
)


class Results:
    def __init__(self, plan: Plan, runs: Sequence[SavedRun], inputs: Inputs) -> None:
        self.plan, self.runs, self.inputs = plan, runs, inputs
        self.grid: dict[str, dict[str, list[SavedRun]]] = defaultdict(lambda: defaultdict(list))
        """By column and row, a run per seed."""
        self.settings: dict[tuple[str, str], Settings] = {}
        for cell, run in zip(plan.cells, runs, strict=True):
            self.grid[cell.column][cell.row].append(run)
            self.settings[cell.column, cell.row] = cell.settings

    @staticmethod
    def files(name: str) -> list[str]:
        own = [f"{name}.{kind}" for kind in ("png", "pdf", "csv", "md", "tex")]
        return ["results.csv", "verdicts.csv", "report.html", *own]

    def write(self, folder: RunFolder) -> None:
        name, figure = self.plan.name, self.figure()
        folder.write("results.csv", tables.csv(self.per_cell))
        folder.write("verdicts.csv", tables.csv(self.verdicts))
        folder.write(f"{name}.csv", tables.csv(self.table))
        markdown = [
            *map(tables.markdown, self.printed),
            *(tables.markdown_text(n) + "\n" for n in self.notes),
        ]
        folder.write(f"{name}.md", "\n".join(markdown))
        folder.write(f"{name}.tex", tables.latex(self.table.drop(columns="recipe"), self.notes))
        for kind in ("png", "pdf"):
            folder.write(f"{name}.{kind}", encoded(figure, kind))
        folder.write("report.html", render(self.plan.file.title or name, self._sections(figure)))

    @property
    def printed(self) -> list[pd.DataFrame]:
        return [self.table, *([self.verdicts] if len(self.verdicts) else [])]

    @cached_property
    def per_cell(self) -> pd.DataFrame:
        keys = ("recipe", "images", *SCORES, "nfe", "seconds", "lpips_network", "prior")
        return pd.DataFrame(
            {"row": cell.row, "column": cell.column, "seed": cell.settings.run.seed}
            | {key: run.summary[key] for key in keys}
            | {
                key: run.summary[key]
                for key in ("fid", "kid", "feature_network")
                if key in run.summary
            }
            for cell, run in zip(self.plan.cells, self.runs, strict=True)
        ).astype(dict.fromkeys(SCORES, float))

    @cached_property
    def table(self) -> pd.DataFrame:
        """A line per column and row, averaged over the seeds, with the published figures beside."""
        lines = (self._line(column, row) for column, rows in self.grid.items() for row in rows)
        return pd.DataFrame(lines).fillna("–")

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        lines = []
        for claim in self.plan.file.claims:
            for column, rows in self.grid.items():
                found = difference(claim.score, rows[claim.row], rows[claim.against])
                named = (claim.claim, _short(column), claim.row, claim.against, claim.score)
                lines.append(
                    (*named, claim.margin, str(found), found.images, found.verdict(claim.margin))
                )
        return pd.DataFrame(lines, columns=VERDICTS)

    @cached_property
    def notes(self) -> list[str]:
        summary, seeds = self.runs[0].summary, len(self.runs) // len(self.settings)
        sizes = {f"{w} × {h}" for h, w in (source.size for source in self.inputs.sources)}
        priors = ", ".join(dict.fromkeys(run.summary["prior"] for run in self.runs))
        notes = [
            f"Measured with the prior {priors} on {summary['images']} image(s) of "
            f"{sizes.pop() if len(sizes) == 1 else 'mixed sizes in'} pixels and {seeds} seed(s); "
            f"scores on {summary['scored_on']} RGB output."
        ]
        if self.plan.published:
            notes.append(
                f"Published: {self.plan.published.protocol} Published and measured figures differ "
                "in protocol and are not comparable; compare the rows within each."
            )
        if any(map(_reconstructed, self.settings.values())):
            notes.append(RECONSTRUCTED)
        tuned_on = set(self.plan.cells[0].settings.preset.tuned_on)
        if seen := sum(source.digest in tuned_on for source in self.inputs.sources):
            notes.append(
                f"Warning: {seen} of these images were also used to tune the preset, "
                "so the rows that use it are flattered."
            )
        return notes

    def figure(self) -> Figure:
        grid = {_short(column): rows for column, rows in self.grid.items()}
        return getattr(experiment_plots, self.plan.file.figure)(grid)

    def _line(self, column: str, row: str) -> dict[str, Any]:
        runs, settings = self.grid[column][row], self.settings[column, row]
        summary, values = runs[0].summary, values_of(settings)
        means = (
            pd.DataFrame([run.summary for run in runs])
            .astype(dict.fromkeys(SCORES, float))
            .mean(numeric_only=True)
        )
        titles = {"psnr": "PSNR", "ssim": "SSIM", "lpips": lpips_title(summary["lpips_network"])}
        line = {
            "setting": summary["task"] if len(self.grid) == 1 else _short(column),
            "row": f"{row} †" if _reconstructed(settings) else row,
            "recipe": summary["recipe"].rpartition(" calls=")[0],
            "calls": summary["nfe"],
            **{key: _value(values.get(key)) for key in self.plan.file.show},
            **{titles[score]: number(means[score], score) for score in SCORES},
            "s/image": f"{means['seconds'] / summary['images']:.2f}",
        }
        if network := summary.get("feature_network"):
            line |= {f"{key.upper()} ({network})": f"{means[key]:.4g}" for key in ("fid", "kid")}
        if published := self.plan.published:
            figures = published.rows.get(row, {}).get(summary["task"])
            for i, field in enumerate(published.fields):
                line[f"published {field}"] = figures[i] if figures else "–"
        return line

    def _sections(self, figure: Figure) -> list[Section]:
        about, bars = self.plan.file.about, self.plan.file.figure == "scores"
        caption = "Bars: the standard error of the difference from the first row." if bars else ""
        sections = [
            Section("Figure", about, figures={caption: figure}),
            Section("Table", " ".join(self.notes), [self.table]),
        ]
        if len(self.verdicts):
            rule = (
                f"{PAIRING} A claim holds if the whole interval is on its side of the margin, and "
                "fails if the whole interval is on the other."
            )
            sections.append(Section("Verdicts", rule, [self.verdicts]))
        for column, rows in self.grid.items():
            scored = {row: runs for row, runs in rows.items() if runs[0].scored}
            paired = [differences(scored)] if len(scored) > 1 else []
            wipes, films = sliders(
                {row: runs[0] for row, runs in rows.items()}, MOST_WIPES // len(self.grid)
            )
            text = PAIRING if paired else ""
            sections.append(Section(_short(column), text, paired, wipes=wipes, films=films))
        return sections


def _short(column: str) -> str:
    return column.replace("task.sigma_y", "σ_y").removeprefix("task=").replace(",", " ")


def _value(value: Any) -> str:
    return "–" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def _reconstructed(settings: Settings) -> bool:
    names = settings.recipe.names
    if names["schedule"] != "paper" or names["task"] == "generate":
        return False
    unpublished = names["method"] in ("ddpg", "idpg") and names["task"] != "sr"
    return names["method"] in ("dd_nrlg", "diffpir") or names["filter"] != "none" or unpublished
