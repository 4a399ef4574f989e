"""The files that an experiment leaves: tables, its figure and its page."""

from nfcds.reports import tables
from nfcds.reports.page import render
from nfcds.reports.pages import of_experiment
from nfcds.results.experiment import Experiment
from nfcds.results.figures import encoded
from nfcds.runs.folder import RunFolder

SHARED = ("results.csv", "verdicts.csv", "report.html", "workspace.json")


def file_names(name: str) -> list[str]:
    return [*SHARED, *(f"{name}.{kind}" for kind in ("png", "pdf", "csv", "md", "tex"))]


def write_files(experiment: Experiment) -> None:
    folder, name, notes = RunFolder(experiment.path), experiment.layout.name, experiment.notes
    folder.write("results.csv", tables.csv(experiment.results))
    folder.write("verdicts.csv", tables.csv(experiment.verdicts))
    folder.write(f"{name}.csv", tables.csv(experiment.table))
    markdown = [*map(tables.markdown, experiment.printed)]
    folder.write(
        f"{name}.md", "\n".join(markdown + [tables.markdown_text(n) + "\n" for n in notes])
    )

    apart = [
        f"{row}{'' if setting == 'all' else f', {setting}'}: {text}."
        for row, setting, text in experiment.contrasts.itertuples(index=False)
    ]
    narrow = experiment.table.drop(columns=["recipe", "what differs"])
    folder.write(f"{name}.tex", tables.latex(narrow, [*notes, *apart]))
    figure = experiment.figure()
    for kind in ("png", "pdf"):
        folder.write(f"{name}.{kind}", encoded(figure, kind))
    folder.write("report.html", render(experiment.layout.title or name, of_experiment(experiment)))
