"""The errors that are the user's to mend, and so need no traceback."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """A file, setting or array from the user cannot be used. The message says which, and why."""


class WriteError(InputError, OSError):
    """A file cannot be written, as on a full disk."""


@contextmanager
def about(subject: object) -> Iterator[None]:
    """Start the message of any `InputError` in the block with what it is about."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{subject}: {error}") from None


@contextmanager
def exit_on_input_error() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        sys.exit(f"error: {error}")


def how_to_install(extra: str) -> str:
    return f"in the facesr folder, run pip install '.[{extra}]'"


def unknown(kind: str, name: object, choices: Iterable[str]) -> InputError:
    """Return the error for a name that is not among `choices`."""
    choices = list(choices)
    nearest = get_close_matches(str(name), choices, n=1)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    return InputError(f"unknown {kind} '{name}'.{hint} Choices: {', '.join(choices) or 'none'}.")
