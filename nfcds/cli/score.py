"""`nfcds score`."""

from argparse import Namespace

import pandas as pd

from nfcds.errors import require
from nfcds.recipes.recipe import GROUPS
from nfcds.reports.tables import show
from nfcds.runs.evaluation import dump_yaml, tracker_for
from nfcds.runs.images import find_inputs
from nfcds.runs.overrides import parse
from nfcds.runs.scoring import Scoring
from nfcds.runs.settings import resolve

AS_SAVED = {"prior": "gaussian", "metrics.rounded": True}  # no prior is used, or fetched


def run(arguments: Namespace) -> None:
    given = parse(arguments.overrides)
    for key in given:
        require(key.partition(".")[0] not in GROUPS, f"{key} means nothing to `nfcds score`")
    settings = resolve(given, AS_SAVED)
    if arguments.cfg:
        print(dump_yaml(settings.run.model_dump(include={"data", "metrics"})), end="")
        return

    require(arguments.paths, "name the outputs to score")
    data = settings.run.data
    outputs = find_inputs(arguments.paths, data.model_copy(update={"size": None}), arguments.out)
    references = find_inputs(
        arguments.reference, data.model_copy(update={"limit": None}), arguments.out
    )
    job = Scoring(settings, outputs, references, arguments.out)

    from nfcds.runs.lightning import completed  # slow to import, so after the inputs are checked

    with completed(job, arguments.overwrite) as reporting:
        if reporting:
            saved, tracker = job.finish(), tracker_for(settings, job.folder)
            tracker.evaluation(saved)
            show(pd.DataFrame([saved.row()]).drop(columns=["task", "seconds"]))
            print(f"The scores are in {job.folder.path / 'metrics.csv'}", tracker.where(), sep="\n")
            job.inputs.report_unreadable()
