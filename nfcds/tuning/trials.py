"""A study's trials in Optuna's storage."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import optuna
from filelock import FileLock
from optuna.storages.journal import JournalFileBackend
from optuna.trial import TrialState

from nfcds.config.overrides import Overrides
from nfcds.errors import require
from nfcds.results.front import directions
from nfcds.tuning import advice
from nfcds.tuning.choosing import Scores, Trial
from nfcds.tuning.storage import Journal, Postgres, Storage
from nfcds.tuning.study import Study


def connect(storage: Storage) -> optuna.storages.BaseStorage:
    """Call it during a turn: two first connections would both create the tables."""
    if isinstance(storage, Journal):
        lock: Any = FileLock(storage.path.with_suffix(".write"))  # Optuna's outlives a kill by 30 s
        return optuna.storages.JournalStorage(JournalFileBackend(str(storage.path), lock))
    assert isinstance(storage, Postgres)
    return optuna.storages.RDBStorage(
        storage.url.render_as_string(hide_password=False), engine_kwargs={"pool_pre_ping": True}
    )


class TrialLog:
    """Each trial is stored whole when it is taken on, with the token of the command that runs it.

    A running trial whose command has died is taken over under the same number, so none is lost,
    repeated or left running.
    """

    def __init__(self, backend: optuna.storages.BaseStorage, study: Study, key: str) -> None:
        self.study, self._backend = study, backend
        self.search = study.base.sweep
        self._objectives = advice.objectives(self.search)
        self._stored = optuna.create_study(
            storage=backend,
            study_name=f"{study.name} [{key}]",
            directions=directions(self._objectives),
            load_if_exists=True,
        )
        if self._stored.metric_names is None:
            self._stored.set_metric_names(self._objectives)
        self._id = backend.get_study_id_from_name(self._stored.study_name)

    @property
    def budget(self) -> int:
        """`sweep.trials`, unless the space has fewer points."""
        points = math.prod(dimension.size for dimension in self.study.space.values())
        others = len(self.study.references) - bool(self._built_in_point())
        return int(min(self.search.trials, points + others))

    def trials(self) -> list[Trial]:
        return [
            Trial(
                t.number,
                t.state.name,
                t.params or t.user_attrs.get("fitted", {}),
                *self._attributes(t.user_attrs),
            )
            for t in self._stored.get_trials(deepcopy=False)
        ]

    def owners(self) -> dict[int, int]:
        """The token of each running trial."""
        running = self._stored.get_trials(deepcopy=False, states=[TrialState.RUNNING])
        return {trial.number: trial.user_attrs["owner"] for trial in running}

    def take(self, storage: Storage) -> Trial | None:
        """A trial for the caller to run, if any is left. Call it during a turn."""
        trials = self.trials()
        for number, owner in self.owners().items():
            if not storage.alive(owner):
                self._annotate(number, owner=storage.token)
                return trials[number]
        if len(trials) >= self.budget:
            return None

        reference = "".join(self.study.references[len(trials) : len(trials) + 1])
        if reference:
            point = self._built_in_point() if len(trials) == 0 else {}
        else:
            point = {} if self.study.descends else advice.next_point(self.study, trials)
        attributes = {"owner": storage.token, "reference": reference}
        running = advice.frozen(self.study.space, TrialState.RUNNING, point, user_attrs=attributes)
        self._stored.add_trial(running)
        return Trial(len(trials), "RUNNING", point, reference)

    def fitted(self, trial: Trial, point: Overrides) -> Trial:
        """Optuna's parameters cannot hold lists."""
        self._annotate(trial.number, fitted=point)
        return self.trials()[trial.number]

    def report(self, trial: Trial, so_far: Sequence[float]) -> None:
        """The mean over the first images, from which optuna-dashboard draws the pruning."""
        mean = float(np.mean(so_far))
        self._backend.set_trial_intermediate_value(self._trial_id(trial.number), len(so_far), mean)

    def finish(self, trial: Trial, state: str, scores: Scores, note: str = "") -> None:
        self._annotate(trial.number, scores=scores, note=note)
        values = (
            [float(np.mean(scores[s])) for s in self._objectives] if state == "COMPLETE" else None
        )
        self._stored.tell(trial.number, values, TrialState[state], skip_if_finished=True)

    def held_out(self, trial: Trial) -> Scores:
        """Empty until it has been confirmed."""
        return self.recall(f"held_out/{trial.number}") or {}

    def recall(self, key: str) -> Any:
        return self._stored.user_attrs.get(key)

    def remember(self, key: str, value: Any) -> None:
        self._stored.set_user_attr(key, value)

    def delete(self) -> None:
        self._backend.delete_study(self._id)

    def _built_in_point(self) -> Overrides:
        """The built-in values, if they lie in the space: the sampler can then learn from them."""
        space, values = self.study.space, self.study.base.values
        with suppress(KeyError, ValueError, TypeError):
            return advice.frozen(space, TrialState.RUNNING, {k: values[k] for k in space}).params
        return {}

    def _trial_id(self, number: int) -> int:
        return self._backend.get_trial_id_from_study_id_trial_number(self._id, number)

    def _annotate(self, number: int, **attributes: Any) -> None:
        for key, value in attributes.items():
            self._backend.set_trial_user_attr(self._trial_id(number), key, value)

    @staticmethod
    def _attributes(stored: dict[str, Any]) -> tuple[str, Scores, str]:
        return stored["reference"], stored.get("scores", {}), stored.get("note", "")


def open_logs(storage: Storage, studies: Sequence[Study], key: str) -> list[TrialLog]:
    with storage.turn():
        backend = connect(storage)
        return [TrialLog(backend, study, key) for study in studies]


def delete_studies(storage: Storage, studies: Sequence[Study], key: str) -> None:
    logs = open_logs(storage, studies, key)
    with storage.turn():
        owners = {owner for log in logs for owner in log.owners().values()}
        require(not any(map(storage.alive, owners)), "another command is running this sweep")
        for log in logs:
            log.delete()
