"""`nfcds sweep`."""

import sys
from argparse import Namespace
from pathlib import Path

from nfcds.reports.tables import show
from nfcds.runs.evaluation import dump_yaml
from nfcds.runs.overrides import parse
from nfcds.runs.settings import load_preset
from nfcds.runs.userfiles import shipped, shipped_names
from nfcds.studies.space import read_studies


def run(arguments: Namespace) -> None:
    paths, file = list(arguments.paths), None
    if paths and _is_sweep_file(paths[0]):
        file = shipped("sweeps", paths.pop(0))
        sys.path.append(str(file.parent.resolve()))  # for plug-ins
    studies = read_studies(file, parse(arguments.overrides), load_preset(arguments.preset))
    if arguments.cfg:
        print(dump_yaml({study.name: study.settings().as_dict() for study in studies}), end="")
        return

    from nfcds.studies.sweep import run_sweep  # slow to import, so after the settings are checked

    result = run_sweep(studies, paths, arguments.out, arguments.overwrite)
    for _, row in result.winners.iterrows():
        show(row.drop("study").rename_axis("study").reset_index(name=row["study"]))
    print(f"Use the winners with --preset {result.out / 'best.yaml'}")
    print(f"The report is {result.out / 'report.html'}", *result.closing_lines, sep="\n")
    result.inputs.report_unreadable()


def _is_sweep_file(word: str) -> bool:
    path = Path(word)
    bare_name = word in shipped_names("sweeps") and not path.exists()
    return bare_name or path.suffix.lower() in (".yaml", ".yml")
