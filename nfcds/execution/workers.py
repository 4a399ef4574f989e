"""One long-lived process per device, each with its own engine."""

import multiprocessing
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection, wait
from typing import Any

import torch

from nfcds.errors import UserError
from nfcds.execution.engine import Engine
from nfcds.execution.processes import follow_parent, require_portable
from nfcds.execution.progress import Progress

Emit = Callable[[Any], object]
Work = Callable[[Engine, Emit], None]


def run_workers(
    work: Work, devices: Sequence[torch.device], progress: Progress, on_event: Emit
) -> None:
    """Runs `work` on every device. If one worker fails, all stop and its error is raised here.

    What the workers emit reaches `on_event` in a thread of its own, so that logging never holds
    up a device. If that fails, the caller's own last pass over the results meets the error again.
    """
    pool = ThreadPoolExecutor(1)

    def dispatch(event: Any) -> None:
        if isinstance(event, int):  # tiles that a network has done
            progress.advance(event)
        else:
            pool.submit(on_event, event)

    try:
        _run(work, devices, dispatch)
        pool.shutdown()
    finally:
        pool.shutdown(cancel_futures=True)
        progress.close()


def _run(work: Work, devices: Sequence[torch.device], on_event: Emit) -> None:
    if len(devices) == 1:
        work(Engine(devices[0], on_event), on_event)
        return

    require_portable(work)
    context = multiprocessing.get_context("spawn")
    threads = max(1, torch.get_num_threads() // len(devices))
    running: dict[Any, Any] = {}
    try:
        for device in devices:
            reader, writer = context.Pipe(duplex=False)
            process = context.Process(target=_serve, args=(work, device, threads, writer))
            process.start()
            running[reader] = process
            writer.close()
        while running:
            for ready in wait(list(running)):
                _receive(ready, running, on_event)
    finally:
        for process in running.values():
            process.kill()
            process.join()


def _receive(reader: Any, running: dict[Any, Any], on_event: Emit) -> None:
    try:
        event = reader.recv()
    except EOFError:
        process = running.pop(reader)
        process.join()
        if process.exitcode:
            raise UserError(
                f"a worker ended with status {process.exitcode}; run the command again to go on"
            ) from None
        return
    if isinstance(event, Exception):
        raise event
    on_event(event)


def _serve(work: Work, device: torch.device, threads: int, pipe: Connection) -> None:
    follow_parent()
    torch.set_num_threads(threads)
    try:
        work(Engine(device, pipe.send), pipe.send)
    except (UserError, OSError) as error:
        pipe.send(error)
    except Exception:
        pipe.send(RuntimeError(f"in a worker:\n{traceback.format_exc()}"))
