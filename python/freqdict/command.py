"""Turns a call into a command of `freqdict`, and runs that inside this process."""

import csv
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from . import _native
from .errors import FreqdictError
from .table import Table

# The seconds that a call may take without showing its progress.
QUICK = 1.0
# The corpus stores these, so False must be said too.
STORED_SWITCHES = {"render", "research"}
WORD_LISTS = {"only_words", "exclude_words"}


class ProgressLine:
    """One line on Python's standard error, which is what a notebook shows."""

    def __init__(self, command: str, is_quiet: bool) -> None:
        self.command, self.is_quiet, self.started, self.shown = command, is_quiet, time.monotonic(), ""

    def update(self, progress: str) -> None:
        elapsed = time.monotonic() - self.started
        if elapsed > QUICK and not self.is_quiet:
            self.show(f"{self.command}: {elapsed:.0f} s" + (f", {progress}" if progress else ""))

    def show(self, text: str) -> None:
        if text != self.shown:
            print("\r" + text.ljust(len(self.shown)), end="" if text else "\r", file=sys.stderr, flush=True)
            self.shown = text


def run(
    command: str,
    arguments: Iterable[object],
    options: Mapping[str, object],
    kind: type,
    *,
    fixed: Iterable[str] = (),
    is_quiet: bool = False,
    writes: bool = False,
) -> Table:
    """`kind` is the `TypedDict` of the `options`, and `fixed` are flags that the caller does not choose."""
    known = kind.__annotations__
    if unknown := options.keys() - known.keys():
        raise TypeError(f"{command} has no option {min(unknown)!r}; it has {', '.join(sorted(known))}")
    with ExitStack() as cleanup:
        flags = [flag for name, value in options.items() for flag in _flags(name, value, cleanup)]
        # After the two dashes, a query that begins with one is no flag.
        words = ["freqdict", command, *fixed, *flags, "--", *map(_text, arguments)]
        progress = ProgressLine(command, is_quiet)
        cleanup.callback(progress.show, "")
        try:
            rows, notes = _native.run(words, writes, progress.update)
        except FreqdictError as error:
            raise type(error)(_with_keywords(str(error), known)) from None
    return Table(rows, [_with_keywords(note, known) for note in notes])


def _flags(name: str, value: object, cleanup: ExitStack) -> Iterator[str]:
    flag = "-n" if name == "n" else "--" + name.replace("_", "-")
    if value is None:
        return
    if isinstance(value, bool):
        if value or name in STORED_SWITCHES:
            yield flag if value else f"{flag}=false"
    elif isinstance(value, Mapping):
        yield f"{flag}=" + ",".join(f"{key}={inner}" for key, inner in value.items())
    elif isinstance(value, str) or not isinstance(value, Iterable):
        yield f"{flag}={_text(value)}"
    elif name in WORD_LISTS:
        path = Path(cleanup.enter_context(TemporaryDirectory()), f"{name}.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("word", "count"), *((word, 1) for word in value)])
        yield f"{flag}={path}"
    else:
        yield from (f"{flag}={_text(item)}" for item in value)


def _text(value: object) -> str:
    if isinstance(value, timedelta):
        return f"{value // timedelta(milliseconds=1)}ms"
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)


def _with_keywords(message: str, known: Mapping[str, object]) -> str:
    """Writes `--min-count` as `min_count`. A message that points at a place in a query stays as it is."""

    def keyword(flag: re.Match[str]) -> str:
        name = flag[1].replace("-", "_")
        return flag[0] if name not in known else f"{name}=True" if known[name] is bool else name

    return (
        message if message.endswith("^") else re.sub(r"(?<![\w-])--([a-z][a-z-]*)(?: <[A-Z,=.]+>)?", keyword, message)
    )
