"""`nfcds experiment`."""

import sys
from argparse import Namespace
from datetime import timedelta

import pandas as pd

from nfcds.errors import require
from nfcds.reports.tables import show
from nfcds.runs.evaluation import dump_yaml
from nfcds.runs.overrides import parse
from nfcds.runs.settings import load_preset
from nfcds.runs.userfiles import shipped, shipped_names
from nfcds.studies.plan import read_plan


def run(arguments: Namespace) -> None:
    names = ", ".join(sorted(shipped_names("experiments")))
    require(arguments.paths, f"name an experiment file, or one of {names}")
    file = shipped("experiments", arguments.paths[0])
    sys.path.append(str(file.parent.resolve()))  # for plug-ins
    plan = read_plan(file, parse(arguments.overrides), load_preset(arguments.preset))
    if arguments.cfg:
        print(dump_yaml({cell.name: cell.settings.as_dict() for cell in plan.cells}), end="")
        return

    from nfcds.studies.experiment import Experiment  # slow to import, so after the file is checked

    experiment = Experiment(plan, arguments.paths[1:], arguments.out)
    if arguments.check:
        cells = pd.DataFrame(experiment.listing())
        show(cells)
        print(f"{len(cells)} cells and {cells['network calls'].sum():,} network calls", flush=True)
        print(f"Estimated time: {timedelta(seconds=round(experiment.estimated_seconds()))}")
        return

    results, closing = experiment.run(arguments.overwrite)
    for table in results.printed:
        show(table)
    out = experiment.folder.path
    print(*results.notes, f"The figure is {out / plan.name}.pdf", sep="\n")
    print(f"The report is {out / 'report.html'}", *closing, sep="\n")
    experiment.jobs[0].inputs.report_unreadable()
