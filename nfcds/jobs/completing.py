"""Doing what some jobs still lack, in batches that go to whichever worker is free."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache

from nfcds.data.datasets import Source
from nfcds.errors import naming, require
from nfcds.execution.engine import Engine
from nfcds.execution.place import place
from nfcds.execution.processes import Line
from nfcds.execution.progress import Progress
from nfcds.execution.workers import Crew
from nfcds.jobs.job import Job

BATCHES_EACH = 4  # at least, for each of several workers, so that they end together


@dataclass(frozen=True)
class _Batches:
    jobs: Mapping[str, Job]
    pieces: Sequence[tuple[str, Sequence[Source]]]

    def __call__(self, engine: Engine, line: Line) -> Iterator[None]:
        while (number := line.take()) < len(self.pieces):
            name, sources = self.pieces[number]
            with naming(name) if name else nullcontext():
                self.jobs[name].run(engine, sources)
            line.tell((name,))
            yield


def complete[Result](
    jobs: Mapping[str, Job], crew: Crew, title: str, finish: Callable[[str], Result]
) -> dict[str, Result]:
    """Of open jobs, by name. `finish` is called once for each, as soon as it has all its images."""
    pieces, total, parts = [], 0, BATCHES_EACH * len(crew) if len(crew) > 1 else 1
    for name, job in jobs.items():
        pending, workload = job.pending(), job.workload
        if pending:
            job.settle(crew)
        batches = workload.batches(pending, crew.device, parts)
        # The largest goes first, or the others would wait for it at the end.
        pieces += [(name, batch) for batch in sorted(batches, key=workload.work, reverse=True)]
        total += workload.work(pending)
    left, here = Counter(name for name, _ in pieces), place()

    @cache
    def finished(name: str) -> Result:
        if here.size > here.local_size:
            jobs[name].folder.refresh()
        missing = len(jobs[name].pending())
        require(not missing, f"{missing} images were not finished; run the command again")
        return finish(name)

    def on_batch(event: tuple[str]) -> None:
        left.subtract(event)
        if not left[event[0]] and len(jobs) > 1:
            finished(*event)

    if pieces:
        precisions = dict.fromkeys(jobs[name].ran_on["precision"] for name in left)
        progress = Progress(f"{title} on {crew.label}, in {' and '.join(precisions)}", total)
        crew.run(_Batches(jobs, pieces), progress, on_batch, len(pieces))
    return {name: finished(name) for name in jobs}
