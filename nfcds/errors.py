"""Mistakes that the user can put right."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class UserError(ValueError):
    """Its message is one line that names the cause; the command line prints nothing else."""


class DivergedError(UserError):
    """Sampling gave values that are not finite."""


class BusyError(UserError):
    """Another process holds the run folder."""


class ElsewhereError(UserError):
    """The first task of a launch has failed, and gives the reason itself."""


class UnreadableError(UserError):
    """Some images could not be read. All the others are finished, and `result` has them."""

    result: object = None


def require(condition: object, message: str) -> None:
    if not condition:
        raise UserError(message)


@contextmanager
def naming(where: object) -> Iterator[None]:
    """Starts the message of any mistake with the file, or the place in it, that is being used."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{where}: {error}" if where else str(error)) from None


def suggest(wrong: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the likely one, or all of them."""
    names = sorted(known)
    close = get_close_matches(wrong, names, n=1, cutoff=0.75)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(names)}"


def first_line(error: BaseException) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0]


def is_out_of_memory(error: BaseException) -> bool:
    """Only on CUDA has torch a class for it."""
    signs: tuple[str, ...] = (
        "out of memory",
        "can't allocate memory",
        "not enough memory",
        "bad_alloc",
    )
    signs += ("STATUS_ALLOC_FAILED", "Invalid buffer size")  # of cuBLAS and cuDNN, and of MPS
    named = isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError"
    return named or (isinstance(error, RuntimeError) and any(sign in str(error) for sign in signs))
