"""Talking to other processes of ours, and leaving none of them behind."""

import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any, Protocol

from nfcds.errors import ElsewhereError, UserError, first_line, is_out_of_memory

TAKE, FINISHED = "take", "finished"
LEFT_TO_THE_PARENT = ("SIGINT", "SIGTERM", "SIGUSR1", "SIGUSR2")
WAKE = getattr(signal, "SIGURG", None)  # harmless if it comes late; Windows has none


class Line(Protocol):
    """A worker's way to the process that leads the command."""

    def tell(self, event: Any) -> None:
        """A count of tiles that the network has done, or a tuple that the command understands."""

    def take(self) -> int:
        """0, 1, 2 and so on, each to the one worker that asks first."""


class Peer:
    """The other end of a pipe or socket. An error that it sends is raised here, as is its end."""

    def __init__(self, connection: Connection, name: str) -> None:
        self.name, self._connection = name, connection

    def send(self, message: Any) -> None:
        with suppress(OSError):  # whoever listens learns that it has gone
            self._connection.send(message)

    def recv(self) -> Any:
        try:
            message = self._connection.recv()
        except EOFError, OSError:
            raise UserError(f"{self.how_it_ended()}; run the command again to go on") from None
        if isinstance(message, BaseException):
            raise message
        return message

    def how_it_ended(self) -> str:
        return f"{self.name} ended unexpectedly"

    def close(self) -> None:
        self._connection.close()

    def relay(self, line: Line) -> None:
        """Stands in for `line` at the other end, until the work there has finished."""
        while (message := self.recv()) != FINISHED:
            if message == TAKE:
                self.send(line.take())
            else:
                line.tell(message)


class Remote:
    """A line whose other end is in another process."""

    def __init__(self, peer: Peer) -> None:
        self._peer, self._turn = peer, threading.Lock()

    def tell(self, event: Any) -> None:
        with self._turn:
            self._peer.send(event)

    def take(self) -> int:
        with self._turn:
            self._peer.send(TAKE)
            return self._peer.recv()


class Child(Peer):
    """A process that calls a function with its line to this one, and ends when this one does."""

    def __init__(self, function: Callable[[Line], None]) -> None:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        super().__init__(ours, "a worker")
        self._process = context.Process(target=_serve, args=(theirs,))
        self._process.start()
        theirs.close()
        # It reads this only once it has started, which the next child should not wait for.
        threading.Thread(target=self.send, args=(packed(function),), daemon=True).start()

    def how_it_ended(self) -> str:
        self._process.join(5)
        return f"a worker ended with status {self._process.exitcode}"

    def close(self) -> None:
        self._process.kill()
        self._process.join()


class _Interrupted(BaseException):
    """No library takes it for an error of its own."""


class Alarm:
    """Lets another thread raise an error in the main one, in the middle of its work."""

    def __init__(self) -> None:
        self.error: BaseException | None = None
        self._armed, self._lock = False, threading.Lock()

    def ring(self, error: BaseException) -> None:
        with self._lock:
            if self.error is None:
                self.error = error
                if self._armed and WAKE:
                    signal.pthread_kill(threading.main_thread().ident or 0, WAKE)

    def check(self) -> None:
        if self.error:
            raise self.error

    @contextmanager
    def armed(self) -> Iterator[None]:
        def interrupt(*_: Any) -> None:
            if self._armed and self.error:
                raise _Interrupted

        if not (WAKE and threading.current_thread() is threading.main_thread()):
            yield
            return
        previous = signal.signal(WAKE, interrupt)
        try:
            try:
                self._armed = True
                self.check()
                yield
            finally:
                self._armed = False
        except _Interrupted:
            assert self.error
            raise self.error from None
        finally:
            signal.signal(WAKE, previous)


def packed(work: object) -> bytes:
    try:
        return pickle.dumps(work)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise UserError(
            f"several processes need objects that a module defines ({first_line(error)})"
        ) from None


def attempt(peer: Peer, name: str, function: Callable[..., object], *arguments: Any) -> None:
    """Tells `peer` how the call has ended."""
    try:
        function(*arguments)
    except ElsewhereError:
        raise
    except (UserError, OSError) as error:
        peer.send(error)
    except Exception as error:
        told = first_line(error) if is_out_of_memory(error) else traceback.format_exc()
        peer.send(RuntimeError(f"in {name}: {first_line(error)}\n{told}"))
    else:
        peer.send(FINISHED)


def _serve(connection: Connection) -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None

    def follow() -> None:
        parent.join()
        os._exit(1)

    # SLURM signals every process of a job, and submitit means to outlive that and requeue it.
    for name in (name for name in LEFT_TO_THE_PARENT if hasattr(signal, name)):
        signal.signal(getattr(signal, name), signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()
    peer = Peer(connection, "the command")
    attempt(peer, "a worker", lambda: pickle.loads(peer.recv())(Remote(peer)))
