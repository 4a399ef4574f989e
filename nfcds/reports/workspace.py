"""The W&B workspace of an experiment."""

import unicodedata
from typing import Any

import wandb_workspaces.reports.v2 as panels
import wandb_workspaces.workspaces as workspaces
from wandb_workspaces.expr import And

from nfcds.metrics.scores import SCORES
from nfcds.results.run import BANDS


def experiment_workspace(entity: str, project: str, title: str, group: str, claims: bool) -> Any:
    def bands(kind: str) -> list[Any]:
        keys = [f"{kind}/{band}" for band in BANDS]
        return [panels.LinePlot(title=key, x="call", y=[key]) for key in keys]

    sections = {
        "Result": [
            *([panels.WeavePanelSummaryTable(table_name="verdicts")] if claims else []),
            panels.MediaBrowser(media_keys=["figure"]),
            panels.WeavePanelSummaryTable(table_name="results"),
        ],
        "Scores": [
            *(panels.BarPlot(title=score, metrics=[score]) for score in SCORES),
            panels.ScatterPlot(title="Fidelity against perception", x="lpips", y="psnr"),
            panels.ScatterPlot(title="Fidelity against calls", x="nfe", y="psnr"),
        ],
        "Pictures": [
            panels.WeavePanelSummaryTable(table_name="pictures"),
            panels.MediaBrowser(media_keys=["restored"]),
            panels.MediaBrowser(media_keys=["trajectory"]),
            panels.WeavePanelSummaryTable(table_name="per_image"),
        ],
        "Error per frequency band": bands("error"),
        "Injected noise per frequency band": bands("noise"),
    }
    return workspaces.Workspace(
        entity=entity,
        project=project,
        name="".join(map(_allowed, title)),
        sections=[workspaces.Section(name=k, panels=v, is_open=True) for k, v in sections.items()],
        runset_settings=workspaces.RunsetSettings(filters=And(workspaces.Metric("Group") == group)),
    )


def _allowed(char: str) -> str:
    """W&B refuses every symbol in a workspace's name, even a plus, so each is spelt out."""
    if not unicodedata.category(char).startswith(("S", "Cs")):
        return char
    return unicodedata.name(char, "").lower().removesuffix(" sign").join("()")
