"""The `nfcds` command."""

import atexit
import errno
import gc
import io
import logging
import os
import re
import signal
import sys
import threading
from collections.abc import Sequence
from typing import Any

import nfcds
from nfcds.cli.arguments import parse_arguments
from nfcds.errors import ElsewhereError, UnreadableError, UserError, first_line, is_out_of_memory


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)  # which a progress bar swaps while it shows


def main(argv: Sequence[str] | None = None) -> None:
    # Walking the libraries' million objects, while they load and at exit, would take two seconds.
    gc.set_threshold(50_000)
    # Triton reports those that are never walked as leaks, after this last of the exit handlers.
    atexit.register(lambda: os.dup2(os.open(os.devnull, os.O_WRONLY), 2))
    for stream in (sys.stdout, sys.stderr):  # on Windows a file or pipe gets a legacy code page
        if isinstance(stream, io.TextIOWrapper) and stream.errors == "strict":
            stream.reconfigure(errors="backslashreplace")
    status = run(sys.argv[1:] if argv is None else argv)
    gc.freeze()
    sys.exit(status)


def run(argv: Sequence[str]) -> int:
    """Runs a command and returns its exit status."""
    logger = logging.getLogger("nfcds")
    logger.handlers, logger.propagate = [_Notices()], False
    logger.setLevel(logging.INFO)
    logging.raiseExceptions = False  # on a full disk, each line of W&B's log would be a traceback
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _carry_out(**vars(parse_arguments(argv)))
    except ElsewhereError:
        return 1
    except UserError as error:
        return _fail(str(error))
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        return _fail(f"{error}; make room and run the command again" if full else str(error))
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
        return _fail(
            f"no memory is left ({first_line(error)[:120]}); run the command again to go on"
        )
    except KeyboardInterrupt:
        return _fail("stopped; run the same command to go on", 130)
    return 0


def _carry_out(command: str, words: list[str], cfg: str | None = None, **options: Any) -> None:
    from nfcds.cli import printing

    if cfg:
        wanted = {
            k: v
            for k, v in options.items()
            if k in ("measured", "preset", "config_dir", "multirun")
        }
        return printing.settings(command, nfcds.settings(command, *words, **wanted))
    call = getattr(nfcds, "restore_files" if command == "restore" else command)
    show = getattr(printing, next((m for m in ("multirun", "check") if options.get(m)), command))
    try:
        result = call(*words, **options)
    except UnreadableError as error:
        show(error.result)
        raise
    if result is not None:  # as it is in the further ranks under torchrun or SLURM
        show(result)


def _fail(message: str, status: int = 1) -> int:
    message = re.sub(r"(://[^:/\s]*:)\S*@", r"\1***@", " ".join(message.split("\n")))
    print(f"nfcds: {message}", file=sys.stderr)
    return status
