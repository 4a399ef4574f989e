"""Where studies are kept, and how the commands that share them take turns."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from nfcds.errors import UserError, first_line, require

LOCK_SPACE = 0x6E666364  # the first half of our advisory locks' keys; the second is 0 or a token


@dataclass
class Storage(ABC):
    token: int = field(default_factory=lambda: 1 + secrets.randbelow(2**31 - 1), kw_only=True)
    """Marks the work of this command's workers."""

    @property
    @abstractmethod
    def public(self) -> str:
        """Its address, with no password."""

    @abstractmethod
    def attending(self) -> AbstractContextManager[Any]:
        """Held by the command for as long as its workers run."""

    @abstractmethod
    def turn(self) -> AbstractContextManager[Any]:
        """Held by a worker while it decides what to take on."""

    @abstractmethod
    def alive(self, token: int) -> bool:
        """Whether the command with this token is still at work. Ask during a turn."""


@dataclass
class Journal(Storage):
    """A file in the run folder, used by one command at a time."""

    path: Path

    @property
    def public(self) -> str:
        return str(self.path)

    @contextmanager
    def attending(self) -> Iterator[None]:
        if self.path.exists():  # a half-written last line would spoil the next one
            with self.path.open("rb+") as file:
                file.truncate(file.read().rfind(b"\n") + 1)
        yield

    def turn(self) -> FileLock:
        return FileLock(self.path.with_suffix(".turn"))

    def alive(self, token: int) -> bool:
        return token == self.token


@dataclass
class Postgres(Storage):
    """A database for any number of commands. Its advisory locks end with their connections."""

    url: URL = field(repr=False)

    @classmethod
    def from_text(cls, text: str) -> Postgres:
        try:
            url = make_url(text)
        except ArgumentError, ValueError:
            url = URL.create("unreadable")
        require(
            url.get_backend_name() in ("postgresql", "postgres") and "@" not in (url.host or ""),
            "sweep.storage should be postgresql://USER:PASSWORD@HOST/DATABASE, with any special "
            "character of the password percent-encoded",
        )
        return cls(url.set(drivername="postgresql+psycopg"))

    @property
    def public(self) -> str:
        url = self.url.difference_update_query(["password", "sslpassword"])
        return URL.create(*url._replace(password=None)).render_as_string()

    @contextmanager
    def attending(self) -> Iterator[None]:
        with self._connect() as connection:
            # Lets the server notice within two minutes that a machine has lost power.
            connection.execute("SET tcp_keepalives_idle = 60; SET tcp_keepalives_interval = 5")
            connection.execute(
                "SELECT pg_advisory_lock(%s::int, %s::int)", (LOCK_SPACE, self.token)
            )
            try:
                yield
            except Exception as error:
                if isinstance(error, DBAPIError) or isinstance(error.__cause__, DBAPIError):
                    raise UserError(f"{self.public} failed: {first_line(error)}") from None
                raise

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._connect() as connection:
            connection.execute("SELECT pg_advisory_lock(%s::int, 0)", (LOCK_SPACE,))
            yield

    def alive(self, token: int) -> bool:
        query = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND classid = %s AND objid = %s"
        with self._connect() as connection:
            return connection.execute(query, (LOCK_SPACE, token)).fetchone() is not None

    def _connect(self) -> Any:
        try:
            import psycopg
        except ImportError:
            raise UserError("PostgreSQL needs psycopg: install nfcds with [cluster]") from None
        parts = self.url.translate_connect_args(username="user", database="dbname")
        try:
            return psycopg.connect(
                autocommit=True, **{"connect_timeout": 10, **parts, **self.url.query}
            )
        except psycopg.Error as error:
            raise UserError(f"cannot use {self.public}: {first_line(error)}") from None
