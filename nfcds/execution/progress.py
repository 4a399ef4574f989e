"""A bar with the time left on a terminal, and an occasional line in a log file."""

import time
from datetime import timedelta

from rich import progress
from rich.console import Console

FIRST_LINE_SECONDS = 3
LINE_SECONDS = 60


class Progress:
    """Nothing shows until there is a rate to estimate from."""

    def __init__(self, title: str, total: int, visible: bool = True) -> None:
        self.title, self.total, self.visible = title, total, visible
        self.done = 0
        self._console = Console(stderr=True, markup=False, highlight=False)
        self._bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TextColumn("{task.fields[status]}"),
            console=self._console,
            transient=True,
            refresh_per_second=2,
        )
        self._task = self._bar.add_task(title, status="")
        self._first: tuple[float, int] | None = None
        self._next_line = FIRST_LINE_SECONDS

    def advance(self, amount: int) -> None:
        self.done += amount
        if not self.visible:
            return
        if self._first is None:  # timing starts here, once the weights have loaded
            self._first = time.monotonic(), self.done
            return
        elapsed, timed = time.monotonic() - self._first[0], max(1, self.done - self._first[1])
        total = max(self.total, self.done, 1)
        left = timedelta(seconds=round(elapsed / timed * (total - self.done)))
        status = f"{self.done / total:.0%}, {left} left"
        if self._console.is_terminal:
            self._bar.update(
                self._task, description=self.title, completed=self.done, total=total, status=status
            )
            self._bar.start()
        elif elapsed >= self._next_line:
            self._console.print(f"{self.title}: {status}", soft_wrap=True)
            self._next_line = int(elapsed) + LINE_SECONDS

    def close(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()
