"""Differences between saved runs, paired by image."""

from collections.abc import Mapping, Sequence

import pandas as pd

from nfcds.config.overrides import Overrides
from nfcds.metrics.scores import SCORES, titles
from nfcds.metrics.statistics import FEWEST_IMAGES, Difference, paired
from nfcds.results.run import Run

PAIRING = (
    "Means of per-image differences, with 95% bootstrap intervals over images. "
    f"Under {FEWEST_IMAGES} images they decide nothing."
)


def difference(score: str, ours: Sequence[Run], theirs: Sequence[Run]) -> Difference:
    """Over the images that both sides scored alike, each averaged over its side's seeds."""
    a, b = per_image(ours, score), per_image(theirs, score)
    both_ran = all("task" in side[0].settings for side in (ours, theirs))
    known = [_files(side[0], both_ran) for side in (ours, theirs)]
    names = [n for n in a.index if n in b.index]
    names = [n for n in names if not all(known) or known[0].get(n) == known[1].get(n)]
    if mismatch(ours[0], theirs[0], score):
        names = []
    return paired(score, a[names], b[names])


def differences(groups: Mapping[str, Sequence[Run]]) -> pd.DataFrame:
    """Each group against the first."""
    (first, baseline), *others = groups.items()
    headings, rows = titles(baseline[0].summary["lpips_network"]), []
    for label, runs in others:
        found = [difference(score, runs, baseline) for score in SCORES]
        row: dict[str, object] = {f"minus {first}": label, "images": found[0].images}
        for each in found:
            cause = mismatch(runs[0], baseline[0], each.score)
            refusal = f"not comparable{cause and f': {cause} differs'}"
            row[headings[each.score]] = f"{each}: {each.reading()}" if each.images else refusal
        rows.append(row)
    return pd.DataFrame(rows)


def per_image(runs: Sequence[Run], score: str) -> pd.Series:
    """Averaged over the runs, which differ in their seeds."""
    return pd.concat([run.scores[score] for run in runs], axis=1).mean(axis=1)


def mismatch(ours: Run, theirs: Run, score: str) -> str:
    """The first setting that gave two runs another problem, or scored them in another way."""
    a, b = _protocol(ours, score), _protocol(theirs, score)
    if not any(run.summary.get("grey_images") for run in (ours, theirs)):
        del a["data.grey"]
    return next((key for key in a if a[key] != b.get(key, a[key])), "")


def _protocol(run: Run, score: str) -> Overrides:
    """The outputs given to `score` have no task, and pair with any. With given measurements, the
    task is only the recipe's model of them."""
    found = {k: v for k, v in run.settings.items() if k.startswith(("data.", "metrics."))}
    if "task" in run.settings:
        found["--measured"] = measured = bool(run.summary.get("measured"))
        heads = () if measured else ("task", "the file of task.")
        found |= {key: value for key, value in run.settings.items() if key.startswith(heads)}
    if not found["data.size"]:
        del found["data.resize"]
    if score != "lpips":
        del found["metrics.lpips"]
    return found


def _files(run: Run, with_measurements: bool) -> dict[str, str]:
    """The digests of each image's files, if the run's state came with it."""
    inputs = run.record.inputs if run.record else {}
    return {n: both if with_measurements else both.partition("+")[0] for n, both in inputs.items()}
