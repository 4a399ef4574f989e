"""Uploading to W&B what was logged offline."""

import os
from pathlib import Path

from nfcds.errors import naming, require
from nfcds.execution.place import first_task_only
from nfcds.reports.uploading import unsent, uploader
from nfcds.runs.folder import STATE, RunFolder

PATIENCE = 10  # since here no results wait for it


@first_task_only
def sync(*folders: str | os.PathLike) -> int:
    """Uploads the runs in or below these folders that W&B lacks, and returns their number.

    Unlike `wandb sync`, it finds the tables of a folder that has moved, and fails if any part does.
    """
    require(folders, "name the run folders to upload")
    found = []
    for folder in map(Path, folders):
        states = sorted(folder.rglob(STATE))
        require(states, f"{folder} is no run folder, and holds none")
        found += [RunFolder(state.parent) for state in states]
    if not any(map(unsent, found)):
        return 0
    with uploader() as uploads, naming("W&B failed"):
        uploads.patience = PATIENCE
        uploads.log_in()
        return sum(map(uploads.send, found))
