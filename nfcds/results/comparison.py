"""Differences between saved runs, paired by image."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from nfcds.config.overrides import Overrides
from nfcds.figures.model import Group, Pictures, Row, Take, conflict
from nfcds.metrics.scores import SCORES, titles
from nfcds.metrics.statistics import FEWEST_IMAGES, Difference, paired
from nfcds.results.contrast import differing
from nfcds.results.run import Run, further_cells, over_seeds, problem_of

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
    return conflict(_protocol(ours, score), _protocol(theirs, score))


def group_of(
    name: str, rows: Mapping[str, Sequence[Run]], protocol: str, also: Collection[str] = ()
) -> Group:
    """For a report. The runs of a row differ in their seeds, and `also` is for `differing`."""
    settings = differing({label: runs[0].settings for label, runs in rows.items()}, also)
    given = (key for runs in rows.values() for key in runs[0].config.get("given", ()))
    varied = [key for key in dict.fromkeys(given) if any(key in own for own in settings.values())]
    takes = _sharing({run.path: run.take for runs in rows.values() for run in runs})

    ran = (runs[0] for runs in rows.values() if "task" in runs[0].settings)
    measured = {file.partition("+")[0]: file for run in ran for file in _files(run, True).values()}

    def row(label: str, runs: Sequence[Run]) -> Row:
        means = over_seeds(runs)
        facts = {"s/image": f"{means['seconds'] / means['images']:.2f}"} if means["seconds"] else {}
        return Row(
            label,
            pd.DataFrame({score: per_image(runs, score) for score in SCORES}),
            [takes[run.path] for run in runs if len(run.scores)],
            settings[label],
            facts | further_cells(means),
            calls=max(run.summary["nfe"] for run in runs) if means["seconds"] else None,
            state="" if all(run.finished for run in runs) else "unfinished",
            protocols={score: _protocol(runs[0], score) for score in SCORES},
            digests=_identities(runs[0], measured),
        )

    return Group(name, [row(*pair) for pair in rows.items()], protocol, varied=varied)


def _sharing(takes: Mapping[Path, Take]) -> dict[Path, Take]:
    """Runs of one problem have the same references and measurements, which one keeps in full."""
    given: dict[Hashable, dict[str, Pictures]] = {take.problem: {} for take in takes.values()}
    for take in takes.values():
        fullest = given[take.problem]
        for kind in (kind for kind in ("reference", "measurement") if kind in take.pictures):
            rivals = [take.pictures[kind], fullest.get(kind, take.pictures[kind])]
            fullest[kind] = max(rivals, key=lambda pictures: len(pictures.files))
    return {p: replace(t, pictures={**t.pictures, **given[t.problem]}) for p, t in takes.items()}


def _protocol(run: Run, score: str) -> Overrides:
    """The outputs given to `score` have no task, and pair with any. With given measurements, the
    task is only the recipe's model of them."""
    scoring = {key: value for key, value in run.settings.items() if key.startswith("metrics.")}
    found = problem_of(run.settings) | scoring
    if "task" in run.settings:
        found = {"--measured": bool(run.summary.get("measured"))} | found
    if found.get("--measured"):
        found = {k: v for k, v in found.items() if not k.startswith(("task", "the file of task."))}
    if found["data.grey"] != "rgb" and not run.summary.get("grey_images"):
        del found["data.grey"]
    if score != "lpips":
        del found["metrics.lpips"]
    return found


def _identities(run: Run, measured: Mapping[str, str]) -> dict[str, str]:
    """Given outputs have no measurement, so they take the one that goes with their reference."""
    if "task" in run.settings:
        return _files(run, with_measurements=True)
    return {name: measured.get(file, file) for name, file in _files(run, False).items()}


def _files(run: Run, with_measurements: bool) -> dict[str, str]:
    """The digests of each image's files, if the run's state came with it."""
    inputs = run.record.inputs if run.record else {}
    return {n: both if with_measurements else both.partition("+")[0] for n, both in inputs.items()}
