"""The tasks of one launch: the first carries out the command, and the others lend their devices.

They meet through a file beside the results, which holds the first task's address and a secret.
From then on nothing has a time limit, and a task that ends is noticed by its closed connection.
"""

import json
import logging
import os
import pickle
import secrets
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from nfcds.digests import digest
from nfcds.errors import ElsewhereError, UserError, first_line, require
from nfcds.execution.place import Place, place
from nfcds.execution.processes import Alarm, Peer, Remote, attempt
from nfcds.execution.surroundings import importable

log = logging.getLogger(__name__)

MEETING_SECONDS = 600  # imports from a cold network file system can take minutes
NOTICE_SECONDS = 30
LAST_WORD_SECONDS = 3
ONE_COMMAND = "every task must run the same command, with --out on a file system that all share"

_others: ContextVar[tuple[Peer, ...]] = ContextVar("the other tasks", default=())


def other_tasks() -> tuple[Peer, ...]:
    return _others.get()


def together[Result](call: Callable[[], Result], folder: Path, request: str) -> Result | None:
    """`call()` in the first task, and None in the others. An error in any is raised in all.

    Every task must see `folder`, and give the same `request`.
    """
    here = place()
    if here.size == 1:
        return call()
    require(folder.is_dir() or not folder.exists(), f"--out {folder} is a file")
    folder.mkdir(parents=True, exist_ok=True)
    address = folder / f".nfcds-launch-{digest(here.launch)}"
    if here.rank:
        _follow(address, here, request)
        return None
    with _leading(address, here, request):
        return call()


def order(task: Peer, packed: bytes) -> None:
    """Has a task call the pickled function, with its line to this one."""
    task.send((sys.path, packed))


@contextmanager
def _leading(address: Path, here: Place, request: str) -> Iterator[None]:
    tasks: dict[int, Peer] = {}
    try:
        requests = {request}
        for rank, theirs, connection in _arrivals(address, here):
            tasks[rank] = Peer(connection, f"task {rank}")
            requests.add(theirs)
        require(len(requests) == 1, f"the tasks were given different commands; {ONE_COMMAND}")
        token = _others.set(tuple(tasks[rank] for rank in sorted(tasks)))
        try:
            yield
        finally:
            _others.reset(token)
    except BaseException as error:
        for task in tasks.values():  # left open, so that they wait for the error to be printed
            task.send(ElsewhereError(f"the first task has stopped: {first_line(error)}"))
        raise
    for task in tasks.values():
        task.send(None)
        task.close()


def _arrivals(address: Path, here: Place) -> Iterator[tuple[int, str, Connection]]:
    key = secrets.token_bytes(32)
    host = "127.0.0.1" if here.size == here.local_size else os.environ.get("NFCDS_ADDRESS", "")
    arrived: SimpleQueue[tuple[int, str, Connection]] = SimpleQueue()
    listener = Listener((host, 0), backlog=here.size, authkey=key)

    def accept() -> None:
        count = 1
        while count < here.size and not over.is_set():
            with suppress(OSError, EOFError, AuthenticationError):
                connection = _tuned(listener.accept())
                rank, request = connection.recv()
                arrived.put((rank, request, connection))
                count += 1

    over, missing = threading.Event(), set(range(1, here.size))
    with listener, ExitStack() as stack:
        stack.callback(over.set)
        stack.callback(address.unlink, missing_ok=True)
        address.unlink(missing_ok=True)
        with os.fdopen(os.open(address, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            json.dump([[host] if host else _names(), listener.address[1], key.hex()], file)
        threading.Thread(target=accept, daemon=True).start()
        for _ in _patience(lambda: f"task {', '.join(map(str, sorted(missing)))}"):
            with suppress(Empty):
                arrival = arrived.get(timeout=0.1)
                missing.discard(arrival[0])
                yield arrival
            if not missing:
                return


def _names() -> list[str]:
    """Names under which the other tasks may reach this one."""
    given = os.environ.get("MASTER_ADDR") if "TORCHELASTIC_RUN_ID" in os.environ else None
    names = (socket.gethostname(), os.environ.get("SLURMD_NODENAME"), given)
    return list(dict.fromkeys(filter(None, names)))


def _connect(address: Path) -> Connection:
    trouble: dict[str, str] = {}
    for _ in _patience(lambda: " ".join(["the first task", *trouble.values()])):
        hosts = []
        with suppress(OSError, ValueError):
            if address.name in os.listdir(address.parent):  # noqa: PTH208  NFS caches a miss
                hosts, port, key = json.loads(address.read_bytes())
        for host in hosts:
            try:
                return _tuned(Client((host, port), authkey=bytes.fromhex(key)))
            except (OSError, EOFError, AuthenticationError) as error:  # a killed launch's file
                trouble[host] = f"({host}:{port}: {first_line(error)})"
        time.sleep(0.1)
    raise AssertionError


def _patience(whom: Callable[[], str]) -> Iterator[None]:
    start, told = time.monotonic(), False
    while (waited := time.monotonic() - start) < MEETING_SECONDS:
        if waited > NOTICE_SECONDS and not told:
            log.warning("Waiting for %s; %s.", whom(), ONE_COMMAND)
            told = True
        yield
    raise UserError(f"gave up waiting for {whom()}; {ONE_COMMAND}")


def _tuned(connection: Connection) -> Connection:
    """Short messages leave at once, and a connection that is idle for hours stays open."""
    with socket.fromfd(connection.fileno(), socket.AF_INET, socket.SOCK_STREAM) as twin:
        twin.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        twin.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    return connection


class _First(Peer):
    """It is listened to all the time, so that its end can break into this task's work."""

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection, "the first task")
        self.alarm, self._inbox = Alarm(), SimpleQueue[Any]()
        self.listening = threading.Thread(target=self._listen, daemon=True)
        self.listening.start()

    def recv(self) -> Any:
        if isinstance(message := self._inbox.get(), BaseException):
            self._inbox.put(message)
            raise message
        return message

    def _listen(self) -> None:
        try:
            while (message := super().recv()) is not None:
                self._inbox.put(message)
            self._inbox.put(None)
        except UserError as error:
            self._inbox.put(error)
            self.alarm.ring(error)
            with suppress(UserError):
                super().recv()


def _follow(address: Path, here: Place, request: str) -> None:
    first = _First(_connect(address))
    line = Remote(first)

    def obey(search_path: list[str], packed: bytes) -> None:
        with importable(map(Path, search_path)), first.alarm.armed():
            pickle.loads(packed)(line)

    try:
        first.send((here.rank, request))
        while message := first.recv():
            attempt(first, f"task {here.rank}", obey, *message)
    except ElsewhereError:
        # A launcher may kill all tasks once one has failed, so the first gets to give its reason.
        first.listening.join(LAST_WORD_SECONDS)
        raise
    except KeyboardInterrupt:
        first.send(UserError(f"task {here.rank} was stopped; run the command again to go on"))
        raise
    finally:
        first.close()
