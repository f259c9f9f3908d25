"""Reads and writes the sentences of CoNLL-U files, for the recipes that bring treebanks to one set of conventions."""

import lzma
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Token:
    id: str
    form: str
    lemma: str
    upos: str
    xpos: str
    features: dict[str, str]
    relation: str
    remarks: str

    def line(self) -> str:
        """Its line without the XPOS, in which no two of the treebanks agree."""
        features = "|".join(f"{name}={value}" for name, value in sorted(self.features.items())) or "_"
        return f"{self.id}\t{self.form}\t{self.lemma}\t{self.upos}\t_\t{features}\t_\t_\t_\t{self.remarks}"


def features_of(written: str) -> dict[str, str]:
    return {name: value for name, _, value in (feature.partition("=") for feature in written.split("|")) if value}


def read(path: Path) -> Iterator[list[Token]]:
    text = lzma.decompress(path.read_bytes()).decode() if path.suffix == ".xz" else path.read_text()
    for block in text.strip().split("\n\n"):
        rows = (line.split("\t") for line in block.strip().split("\n") if not line.startswith("#"))
        yield [Token(row[0], row[1], row[2], row[3], row[4], features_of(row[5]), row[7], row[9]) for row in rows]


def write(path: Path, sentences: Iterable[list[Token]]) -> None:
    with path.open("w") as out:
        for sentence in sentences:
            print(*(token.line() for token in sentence), sep="\n", end="\n\n", file=out)


def write_lexicon(path: Path, header: str, rows: Iterable[tuple[str, ...]]) -> None:
    path.write_text("".join("\t".join(row) + "\n" for row in [tuple(header.split()), *sorted(set(rows))]))
