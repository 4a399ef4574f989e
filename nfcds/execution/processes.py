"""Processes of our own: what they can be sent, and that none is left behind."""

import multiprocessing
import os
import pickle
import signal
import threading

from nfcds.errors import UserError, first_line


def require_portable(work: object) -> None:
    try:
        pickle.dumps(work)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise UserError(
            f"several processes need objects that a module defines ({first_line(error)})"
        ) from None


def follow_parent() -> None:
    """In a child of ours: leaves Ctrl-C to the parent, and ends when it does, even by a kill."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def wait() -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=wait, daemon=True).start()
