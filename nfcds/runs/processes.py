"""Making sure that a stopped command leaves no process behind."""

import multiprocessing
import os
import signal
import threading


def stop_on_signals() -> None:
    """Makes SIGTERM act as Ctrl-C does."""
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, signal.default_int_handler)


def follow_parent() -> None:
    """In a child process: leaves Ctrl-C to the parent, and ends when it does, even by `kill -9`."""
    parent = multiprocessing.parent_process()
    if parent is None:
        return

    def wait() -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=wait, daemon=True).start()
