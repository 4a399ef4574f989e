"""The whole paper in one call."""

import logging
from pathlib import Path
from typing import Any

import pandas as pd

from nfcds.api.arguments import Arguments, Where
from nfcds.api.launching import launchable
from nfcds.config.overrides import Overrides
from nfcds.config.yaml_files import read_yaml, shipped_names, validated
from nfcds.experiments.plan import ExperimentFile, read_plan
from nfcds.experiments.running import Estimate, ExperimentRunner
from nfcds.jobs.inputs import Paths
from nfcds.runs.identity import DEFAULT_ROOT

log = logging.getLogger(__name__)

PARTS = ("fig1", "fig2", "fig3", "fig4", "table3", "table1", "table4", "table2")  # shortest first


@launchable
def reproduce(
    *words: Any,
    out: Where = None,
    overwrite: bool = False,
    preset: Where = None,
    config_dir: Where = None,
    check: bool = False,
    **keywords: Any,
) -> Any:
    """Runs the paper's Tables 1 to 4 and Figs. 1 to 4, and returns each `Experiment` by name.

    It has `setup=paper` unless told otherwise, and first says how long it will take. With `check`,
    it returns that `Estimate` instead.
    """
    arguments, folder = Arguments.of(words, keywords), Path(out or DEFAULT_ROOT / "paper")
    with arguments.plug_ins(config_dir):
        request = arguments.request("reproduce", preset=preset, config_dir=config_dir, out=out)
        runners = {}
        for name in PARTS:
            file = shipped_names("experiments")[name]
            plan = read_plan(
                file, _within_limit(arguments.overrides, file), request.plus({"setup": "paper"})
            )
            runners[name] = ExperimentRunner(plan, Paths(arguments.paths), folder / name)

        parts = {name: runner.estimate() for name, runner in runners.items()}
        cells = pd.concat(
            each.cells.assign(cell=f"{name}: " + each.cells["cell"]) for name, each in parts.items()
        )
        whole = Estimate(cells, sum(each.seconds for each in parts.values()))
        if check:
            return whole
        told = ", ".join(f"{name} {each.duration}" for name, each in parts.items())
        log.info("From the start, this takes about %s: %s.", whole.duration, told)
        done = {name: runner.run(overwrite) for name, runner in runners.items()}
        return runners[PARTS[-1]].inputs.whole(done)


def _within_limit(given: Overrides, file: Path) -> Overrides:
    """A `data.limit` for the tables does not add images to a figure that needs only a few."""
    own = validated(ExperimentFile, read_yaml(file)).overrides.get("data.limit")
    asked = given.get("data.limit")
    return given | {"data.limit": own} if own and isinstance(asked, int) and asked > own else given
