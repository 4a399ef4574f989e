"""Handing the jobs of a multirun to one of Hydra's launchers, such as submitit."""

import os
import pickle
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

import hydra
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException
from omegaconf import DictConfig

from nfcds.errors import ElsewhereError, UserError, first_line, require
from nfcds.execution.processes import packed
from nfcds.execution.tasks import together


def launch(tasks: Sequence[Callable[[], Any]], overrides: Sequence[str], folder: Path) -> list[Any]:
    """Hydra sweeps over the tasks' numbers only, so that no path passes through its grammar."""
    folder, search_path = folder.absolute(), list(sys.path)
    folder.mkdir(parents=True, exist_ok=True)
    contents = [packed(task) for task in tasks]

    def run(config: DictConfig) -> None:
        sys.path.extend(search_path)  # before any plug-in is unpickled

        def carry_out() -> None:
            result = pickle.loads(contents[config.task])()
            (folder / f"{config.task}.pickle").write_bytes(pickle.dumps(result))

        # submitit would keep a further task's error as its result, even once the job is requeued.
        with suppress(ElsewhereError):
            together(carry_out, folder, str(config.task))

    quoted = QuotedString(str(folder).replace("${", r"\${"), Quote.single).with_quotes()
    argv = ["nfcds", "-m", f"+task=range({len(tasks)})", f"hydra.sweep.dir={quoted}", *overrides]
    require(not GlobalHydra().is_initialized(), "Hydra's launchers cannot start inside Hydra")
    with (
        patch.object(sys, "argv", argv),
        patch.dict(os.environ, HYDRA_FULL_ERROR="1"),
        patch("argparse.ArgumentParser._check_help"),  # which Hydra 1.3's own help text fails
    ):
        try:
            hydra.main(config_path=None, version_base="1.3")(run)()
        except HydraException as error:
            raise UserError(f"Hydra: {first_line(error)}") from None
    return [pickle.loads((folder / f"{i}.pickle").read_bytes()) for i in range(len(tasks))]
