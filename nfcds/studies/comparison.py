"""Saved runs side by side, paired by image."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd
from PIL import Image

from nfcds.errors import require
from nfcds.reports.page import Film, Section, Wipe
from nfcds.reports.saved import SavedRun
from nfcds.reports.tables import lpips_title, number
from nfcds.runs.folder import FORMAT_VERSION, RunFolder
from nfcds.runs.scores import SCORES
from nfcds.studies.statistics import FEWEST_IMAGES, Difference, paired

MOST_WIPES = 60  # on one page, unless there are more runs than that
PAIRING = (
    "Means of per-image differences, with 95% bootstrap intervals over images. "
    f"Under {FEWEST_IMAGES} images they decide nothing."
)


def find_runs(paths: Sequence[Path]) -> dict[str, SavedRun]:
    """By label. A folder that holds runs, as a multirun or an experiment does, stands for them."""
    runs: dict[str, SavedRun] = {}
    for path in paths:
        require(path.is_dir(), f"no such run folder: {path}")
        found = sorted(
            f.parent for f in path.rglob("summary.json") if (f.parent / "metrics.csv").exists()
        )
        require(found, f"{path} holds no finished evaluation: it has no summary.json")
        runs |= {str(folder): SavedRun(folder) for folder in found}
    for label, run in runs.items():
        version = run.summary.get("format_version")
        require(version == FORMAT_VERSION, f"{label} has the unknown format_version {version}")
    return runs


def difference(score: str, ours: Sequence[SavedRun], theirs: Sequence[SavedRun]) -> Difference:
    """Over the images that both sides scored alike, each averaged over its side's seeds."""
    a, b = (
        pd.concat([r.scores[score] for r in side], axis=1).mean(axis=1) for side in (ours, theirs)
    )
    known = [_references(side[0]) for side in (ours, theirs)]
    names = [
        n
        for n in a.index
        if n in b.index and (not all(known) or known[0].get(n) == known[1].get(n))
    ]
    if _protocol(ours[0], score) != _protocol(theirs[0], score):
        names = []
    return paired(score, a[names], b[names])


def differences(groups: Mapping[str, Sequence[SavedRun]]) -> pd.DataFrame:
    """Each group against the first."""
    (first, baseline), *others = groups.items()
    titles = {
        "psnr": "PSNR",
        "ssim": "SSIM",
        "lpips": lpips_title(baseline[0].summary["lpips_network"]),
    }
    rows = []
    for label, runs in others:
        found = [difference(score, runs, baseline) for score in SCORES]
        texts = {
            titles[d.score]: f"{d}: {d.reading()}" if d.images else "not comparable" for d in found
        }
        rows.append({f"minus {first}": label, "images": found[0].images, **texts})
    return pd.DataFrame(rows)


def sliders(runs: Mapping[str, SavedRun], room: int = MOST_WIPES) -> tuple[list[Wipe], list[Film]]:
    """Before and after for the first images of each run, and the steps of its first image."""
    wipes, films = [], []
    for label, run in runs.items():
        for name in run.pictured[: max(1, min(4, room // len(runs)))] if run.scored else ():
            before = run.picture("degraded", name) or run.picture("reference", name)
            if before and (after := run.picture("images", name)):
                wipes.append(Wipe(f"{label}: {name}", before, after))
        for name, trace in list(run.traces.items())[:1]:
            frames = zip(trace["calls"], trace["estimates"], strict=True)
            if len(trace["calls"]) > 1:
                films.append(
                    Film(f"{label}: {name}", {f"call {c}": Image.fromarray(e) for c, e in frames})
                )
    return wipes, films


def compare(runs: Mapping[str, SavedRun]) -> list[Section]:
    """The sections of `nfcds report`."""
    rows = [{"run": label, "prior": r.summary["prior"], **r.row()} for label, r in runs.items()]
    sections = [Section("Runs", tables=[pd.DataFrame(rows).fillna("–")])]
    if len(runs) > 1:
        text = f"{PAIRING} Images pair up if their names, files and resizing are the same."
        table = differences({label: [run] for label, run in runs.items()})
        sections.append(Section("Paired differences", text, [table]))
    wipes, films = sliders(runs)
    details = {label: per_image(run) for label, run in runs.items()}
    sections.append(
        Section(
            "Before and after",
            "The measurement, or else the reference, is on the left.",
            wipes=wipes,
        )
    )
    sections += [Section("Over the steps", films=films)] if films else []
    return [*sections, Section("Per image", details=details)]


def per_image(run: SavedRun) -> pd.DataFrame:
    shown = {score: [number(value, score) for value in run.scores[score]] for score in SCORES}
    return pd.DataFrame({"image": run.scores.index, **shown})


def _references(run: SavedRun) -> dict[str, str]:
    """The digest of each reference file, if the run's state came with it."""
    stored = RunFolder(run.path).recall("run") or {"inputs": {}}
    return {name: digests.partition("+")[0] for name, digests in stored["inputs"].items()}


def _protocol(run: SavedRun, score: str) -> tuple:
    """What must agree for two scores of one file to be compared."""
    data, network = run.config["data"], run.summary["lpips_network"]
    resized = (data["size"], data["resize"]) if data["size"] else None
    return resized, network if score == "lpips" else None
