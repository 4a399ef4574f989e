"""Keeping a page current while its command runs."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from nfcds.errors import first_line
from nfcds.figures.contents import Contents
from nfcds.reports.files import PAGE, write_page
from nfcds.runs.folder import RunFolder

log = logging.getLogger(__name__)

PAUSE = 5.0  # seconds, at least, before the first page and between two
SHARE = 0.02  # of the time, at most, goes into writing them


@contextmanager
def live_page(
    folder: RunFolder,
    contents: Callable[[], Contents],
    stamp: Callable[[], object],
    turn: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> Iterator[None]:
    """Writes the page again whenever `stamp` has changed. The finished one is left to the caller.

    If the work stops early, it leaves a page that says so, and that no longer loads itself again.
    """
    stop, written = threading.Event(), threading.Event()

    def write(live: bool) -> bool:
        try:
            with turn():
                write_page(folder, contents(), live=live)
        except Exception as error:  # a page is never worth the run
            log.warning("The page could not be brought up to date: %s", first_line(error))
            return False
        return True

    def follow() -> None:
        pause, shown = PAUSE, None
        while not stop.wait(pause):
            if (now := stamp()) != shown:
                start = time.thread_time()
                if not write(live=True):
                    return
                if not written.is_set():
                    log.info("Follow it in %s", folder.path / PAGE)
                pause, shown = max(PAUSE, (time.thread_time() - start) / SHARE), now
                written.set()

    thread, ended = threading.Thread(target=follow, daemon=True), False
    thread.start()
    try:
        yield
        ended = True
    finally:
        stop.set()
        thread.join()
        if written.is_set() and not ended:
            write(live=False)
