"""A corpus on disk, with a method for each command that reads it."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Unpack

from . import options
from .command import run
from .errors import NoCorpusError
from .table import Row, Table


class Corpus:
    """Each call reads the corpus as it is then, and releases the GIL, so several threads may share one.

    A call gives as many rows as its command prints. `n=1000` gives more, and `all=True` every one.
    With `quiet`, no call shows its progress.
    """

    def __init__(self, path: options.Path = "corpus", *, quiet: bool = False) -> None:
        self.path, self.quiet = Path(path).expanduser().absolute(), quiet
        if not (self.path / "corpus.sqlite").is_file():
            raise NoCorpusError(f"there is no corpus in {self.path}; freqdict.build makes one")

    def __repr__(self) -> str:
        return f"Corpus({str(self.path)!r})"

    def __fspath__(self) -> str:
        """This lets one corpus be the reference of another."""
        return str(self.path)

    def _read(
        self,
        command: str,
        arguments: Iterable[object],
        flags: Mapping[str, object],
        kind: type,
        fixed: Iterable[str] = (),
        writes: bool = False,
    ) -> Table:
        return run(
            command, arguments, flags, kind, fixed=[f"--corpus={self.path}", *fixed], is_quiet=self.quiet, writes=writes
        )

    def top(self, **flags: Unpack[options.Top]) -> Table:
        """The frequency dictionary: 60 entries, unless `n` or `all` is given."""
        return self._read("top", [], flags, options.Top)

    def word(self, word: str, **flags: Unpack[options.Word]) -> Row:
        """One word's figures, forms, paradigm, collocations and examples."""
        return self._read("word", [word], flags, options.Word)[0]

    def kwic(self, query: str, **flags: Unpack[options.Kwic]) -> Table:
        """The lines of a word, a phrase or a CQL query: 20, unless `n`, `sample` or `all` is given."""
        return self._read("kwic", [query], flags, options.Kwic)

    def count(self, query: str, **flags: Unpack[options.Count]) -> Table:
        """The number of a query's hits, in all or `by` an attribute or a field."""
        return self._read("count", [query], flags, options.Count)

    def collocations(self, query: str, **flags: Unpack[options.Collocations]) -> Table:
        """The words that stand near a query's hits."""
        return self._read("collocations", [query], flags, options.Collocations)

    def sketch(self, lemma: str, **flags: Unpack[options.Sketch]) -> Table:
        """A lemma's collocates by grammatical relation. Each row's `query` gives its lines to `kwic`."""
        return self._read("sketch", [lemma], flags, options.Sketch)

    def keywords(self, **flags: Unpack[options.Keywords]) -> Table:
        """What marks the corpus, or the part that `where` chooses, out from a reference."""
        return self._read("keywords", [], flags, options.Keywords)

    def trends(self, **flags: Unpack[options.Trends]) -> Table:
        """The words that rise or fall with time."""
        return self._read("trends", [], flags, options.Trends)

    def search(self, query: str, **flags: Unpack[options.Search]) -> Table:
        """The documents that match a query, with snippets."""
        return self._read("search", [query], flags, options.Search)

    def suggest(self, text: str, **flags: Unpack[options.Suggest]) -> Table:
        """Completions of the last word, or after a space, the likely next words."""
        return self._read("suggest", [text], flags, options.Suggest)

    def similar(self, url: str, **flags: Unpack[options.Similar]) -> Table:
        """The documents that are like the one at this address, or share its paragraphs."""
        return self._read("similar", [url], flags, options.Similar)

    def urls(self, **flags: Unpack[options.Urls]) -> Table:
        """Every address and file, and what became of it."""
        return self._read("urls", [], flags, options.Urls)

    def status(self, **flags: Unpack[options.Part]) -> Row:
        """The size of the corpus, and what was left out of it."""
        return self._read("status", [], flags, options.Part)[0]

    def fields(self, name: str | None = None, **flags: Unpack[options.Fields]) -> Table:
        """The documents' fields, or the values of the one with this `name`."""
        return self._read("fields", [] if name is None else [name], flags, options.Fields)

    def set_fields(self, table: options.Path, *, encoding: str | None = None) -> list[str]:
        """Sets fields from a file that has a column `id`, `url` or `file`. Returns what there is to say of its rows."""
        fixed = [f"--from={os.fsdecode(table)}"]
        return self._read("fields", [], {"encoding": encoding}, options.Reading, fixed, writes=True).notes

    def coverage(self, *inputs: options.Path, **flags: Unpack[options.Coverage]) -> Table:
        """How much of each of these texts the commonest words cover."""
        return self._read("coverage", inputs, flags, options.Coverage)

    def compare(self, *references: options.Path, **flags: Unpack[options.Compare]) -> Table:
        """A row of statistics for each list or corpus. It writes a report only if `report` names a file."""
        fixed = [] if flags.get("report") else ["--no-report"]
        return self._read("compare", references, flags, options.Compare, fixed)

    def export(self, file: options.Path, **flags: Unpack[options.Export]) -> None:
        """Writes the dictionary as a table, a keyboard's or a spell-checker's list, or flash cards."""
        self._read("export", [file], flags, options.Export)

    def check(self) -> None:
        """Raises `StorageError` unless the corpus and its index are sound, and agree."""
        self._read("check", [], {}, options.Part)
