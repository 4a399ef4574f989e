"""What an experiment's page, figures and paper's table show."""

from collections import Counter
from dataclasses import replace

from nfcds.figures.contents import Contents
from nfcds.figures.model import Answer, Group, Link, Report, Row, metrics, setting_text
from nfcds.figures.standings import listed
from nfcds.metrics.scores import titles
from nfcds.results.comparison import PAIRING, group_of
from nfcds.results.contrast import differing
from nfcds.results.experiment import Experiment, short_name
from nfcds.results.run import made_by, progress_of

RULE = (
    f"{PAIRING} A claim holds if the whole interval is on its side of the margin, and fails if "
    "none of it is. “To decide” is how many images in all would settle it four times in five, "
    "were the difference and its spread to stay as they are."
)


def contents_of(experiment: Experiment) -> Contents:
    layout, runs = experiment.layout, [run for _, run in experiment.cells]
    apart = _differing(experiment)
    groups = {column: _group(experiment, column, apart) for column in experiment.grid}
    published: dict[str, dict[str, dict[str, str]]] = {}
    for cell in layout.cells:
        for field, text in cell.published.items():
            if text != "–":
                by_field = published.setdefault(groups[short_name(cell.column)].name, {})
                by_field.setdefault(field, {})[cell.row] = text
    facts = dict.fromkeys(key for g in groups.values() for row in g.rows for key in row.facts)
    timed = len(groups) < 3  # a wider table has no room, and the page and the CSV have it
    commands = made_by(experiment.record)
    report = Report(
        layout.title or layout.name,
        metrics(runs[0].summary["lpips_network"]),
        list(groups.values()),
        _answer(experiment, groups),
        layout.about,
        experiment.notes[1:],
        [key for key in facts if timed or key != "s/image"],
        published,
        layout.figure,
        commands,
        progress_of(runs),
    )
    contents = Contents(report)
    for i, (column, rows) in enumerate(experiment.grid.items()):
        by_label = {experiment.labels[row]: seeds[0] for row, seeds in rows.items()}
        for label, title in contents.winners(i):
            commands |= by_label[label].use(f"To use {label}, the best in {title} in {column}")
    return contents


def _differing(experiment: Experiment) -> set[str]:
    """The settings that set rows apart in any column."""
    columns = (
        {row: runs[0].settings for row, runs in rows.items()} for rows in experiment.grid.values()
    )
    return {key for column in columns for own in differing(column).values() for key in own}


def _group(experiment: Experiment, column: str, apart: set[str]) -> Group:
    rows = {experiment.labels[row]: runs for row, runs in experiment.grid[column].items()}
    tasks = list(dict.fromkeys(runs[0].summary["task"] for runs in rows.values()))
    whole = all(runs[0].finished for runs in rows.values())
    group = group_of(
        listed(tasks) if len(experiment.grid) == 1 and whole else column,
        rows,
        experiment.notes[0],
        apart,
    )

    def shown(row: Row) -> Row:
        asked = {
            key: setting_text(rows[row.label][0].settings, key) for key in experiment.layout.show
        }
        return replace(row, facts=asked | dict(row.facts))

    return replace(group, rows=[*map(shown, group.rows)])


def _answer(experiment: Experiment, groups: dict[str, Group]) -> Answer | None:
    if not len(verdicts := experiment.verdicts):
        return None
    counts = Counter(verdicts["verdict"])
    words = {"holds": ("holds", "hold"), "fails": ("fails", "fail")}
    words["undecided"] = ("is undecided", "are undecided")
    told = [f"{counts[key]} {verb[counts[key] > 1]}" for key, verb in words.items() if counts[key]]
    links = [
        Link(groups[setting].name, experiment.labels[row], experiment.labels[against])
        for setting, row, against in verdicts[["setting", "row", "against"]].to_numpy()
    ]
    named = titles(experiment.cells[0][1].summary["lpips_network"])
    table = verdicts.assign(
        score=verdicts["score"].map(named), margin=verdicts["margin"].map("{:g}".format)
    )
    first = ["verdict", "claim", "setting", "score", "difference", "margin", "images"]
    last = ["to decide"] * bool(counts["undecided"]) + ["row", "against"]
    headline = f"Of {len(verdicts)} claim{'s' * (len(verdicts) > 1)}, {listed(told)}."
    return Answer(headline, table[first + last], links, RULE)
