"""The one executor: a worker on each device of each task, which takes work as it falls free."""

import itertools
import os
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue
from typing import Any

import torch

from nfcds.errors import naming, require
from nfcds.execution.devices import check_request, device_name, devices
from nfcds.execution.engine import Engine
from nfcds.execution.place import place
from nfcds.execution.precision import true_float32
from nfcds.execution.processes import Alarm, Child, Line, Peer, packed
from nfcds.execution.progress import Progress
from nfcds.execution.tasks import order, other_tasks

Work = Callable[[Engine, Line], Iterator[None]]
"""What every worker does. It yields after each piece, which to Lightning is a predict step."""

PLACEMENT = ("accelerator", "devices", "strategy", "num_nodes")
"""The `trainer.*` settings that say where work runs. All others are Lightning's."""


@dataclass(frozen=True)
class Crew:
    """The workers of all tasks.

    Attributes:
        workers: On each machine, or 0 for one per device.
        device: The first worker's. All are of its type.
        names: Of each worker's device.
    """

    trainer: Mapping[str, Any]
    workers: int
    device: torch.device
    names: Sequence[str]

    @classmethod
    def gather(cls, trainer: Mapping[str, Any], workers: int = 0) -> Crew:
        """Refuses, before any folder is touched, if some task cannot work."""
        check_trainer(trainer)
        require(
            trainer.get("num_nodes", 1) == 1 or place().size > 1,
            f"trainer.num_nodes={trainer.get('num_nodes')} needs a launcher: srun or torchrun",
        )
        first, found = devices(trainer, workers)[0], list[tuple[int, str, str]]()
        _everywhere(partial(_introduce, trainer, workers), _Desk(found.append))
        for rank, kind, _ in found:
            require(
                kind == first.type,
                f"task 0 would run on {first.type}, but task {rank} on {kind}: give each task a "
                "GPU, or set trainer.accelerator=cpu",
            )
        if options := _lightnings(trainer):
            from nfcds.execution.predict_loop import check_options

            check_options(options, first)
        return cls(trainer, workers, first, [name for *_, name in sorted(found)])

    def __len__(self) -> int:
        return len(self.names)

    @property
    def uses_lightning(self) -> bool:
        """A lone worker on a CPU is spared the seconds of its import, unless it has settings."""
        return bool(
            len(self) > 1 or self.device.type in ("cuda", "mps") or _lightnings(self.trainer)
        )

    @property
    def label(self) -> str:
        counts = Counter(self.names)
        return " and ".join(f"{n} × {name}" if n > 1 else name for name, n in counts.items())

    def run(
        self, work: Work, progress: Progress, on_event: Callable[[Any], object], pieces: int = 0
    ) -> None:
        """If one worker fails, all stop and its error is raised here.

        What the workers tell reaches `on_event` in a thread of its own, so that logging never holds
        up a device. If that fails, the caller's own last pass over the results meets the error.
        No task starts more workers than there are `pieces`, if their number is known.
        """
        pool, context = ThreadPoolExecutor(1), copy_context()

        def dispatch(event: Any) -> None:
            if isinstance(event, int):
                progress.advance(event)
            else:
                pool.submit(context.run, on_event, event)

        try:
            _everywhere(partial(_in_task, self, work, pieces), _Desk(dispatch))
            pool.shutdown()
        finally:
            pool.shutdown(cancel_futures=True)
            progress.close()


def check_trainer(trainer: Mapping[str, Any]) -> None:
    """What can be refused without a look at the machine."""
    check_request(trainer)
    strategy = str(trainer.get("strategy", "auto"))
    require(
        strategy == "auto" or strategy.startswith("ddp"),
        f"trainer.strategy={strategy} does not apply: each device has a whole copy of the prior",
    )
    if options := _lightnings(trainer):
        from nfcds.execution.predict_loop import check_names

        check_names(options)


class _Desk:
    """The leading end of every line."""

    def __init__(self, on_event: Callable[[Any], object]) -> None:
        self._on_event, self._numbers, self._turn = on_event, itertools.count(), threading.Lock()
        self.alarm = Alarm()

    def tell(self, event: Any) -> None:
        with self._turn:
            self.alarm.check()
            self._on_event(event)

    def take(self) -> int:
        with self._turn:
            self.alarm.check()
            return next(self._numbers)


def _everywhere(function: Callable[[Line], None], desk: _Desk) -> None:
    """Calls it in every task."""
    if not (tasks := other_tasks()):
        return function(desk)
    content = packed(function)
    for task in tasks:
        order(task, content)
    try:
        with _relaying(tasks, desk, desk.alarm), desk.alarm.armed():
            function(desk)
    except BaseException as error:
        desk.alarm.ring(error)  # so that nobody is handed further work
        raise


@contextmanager
def _relaying(peers: Sequence[Peer], line: Line, alarm: Alarm) -> Iterator[None]:
    """Ends when all of them have finished, or with the first error."""
    ended = SimpleQueue[None]()

    def relay(peer: Peer) -> None:
        try:
            peer.relay(line)
        except BaseException as error:
            alarm.ring(error)
        ended.put(None)

    for peer in peers:
        threading.Thread(target=relay, args=(peer,), daemon=True).start()
    yield
    for _ in peers:
        ended.get()
        alarm.check()


def _introduce(trainer: Mapping[str, Any], workers: int, line: Line) -> None:
    rank = place().rank
    with naming(f"task {rank}" if rank else ""):
        for device in devices(trainer, workers):
            line.tell((rank, device.type, device_name(device)))


def _in_task(crew: Crew, work: Work, pieces: int, line: Line) -> None:
    mine = devices(crew.trainer, crew.workers)[: pieces or None]
    cores = min(torch.get_num_threads(), (os.cpu_count() or 1) // place().local_size)
    threads = max(1, cores // len(mine)) if len(crew) > 1 else torch.get_num_threads()
    each = [partial(_on_device, crew, work, device, threads) for device in mine]
    if len(each) == 1:
        return each[0](line)
    packed(each[0])
    with ExitStack() as stack:
        children = [stack.enter_context(closing(Child(function))) for function in each]
        stack.enter_context(_relaying(children, line, Alarm()))


def _on_device(crew: Crew, work: Work, device: torch.device, threads: int, line: Line) -> None:
    with ExitStack() as stack:
        if threads != torch.get_num_threads():
            stack.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(threads)
        if device.type == "cuda":  # or CUDA graphs and pinned memory would open the first GPU too
            stack.enter_context(torch.cuda.device(device))
        stack.enter_context(true_float32())
        steps: Any = work(Engine(device, line.tell), line)
        stack.callback(steps.close)
        if crew.uses_lightning:
            from nfcds.execution.predict_loop import predict

            predict(steps, _lightnings(crew.trainer), device)
        else:
            for _ in steps:
                pass


def _lightnings(trainer: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in trainer.items() if key not in PLACEMENT}
