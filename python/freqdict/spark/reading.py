"""Runs `freqdict extract --paragraphs` on one split. It does all the work on text, so the words are those of a build."""

import io
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import polars as pl

from .splits import LocalCopy, Split, on_local_disk

# So much of freqdict's output is unpacked at a time, which bounds a task's memory.
CHUNK_BYTES = 48 << 20
PARAGRAPH = pl.Struct({"lang": pl.String(), "key": pl.Int64(), "forms": pl.String(), "lemmas": pl.String()})
DOCUMENT = pl.Schema(
    {**dict.fromkeys(["url", "place", "source", "reason", "detail"], pl.String()), "paragraphs": pl.List(PARAGRAPH)}
)


class Outline(NamedTuple):
    """All of a split but its words."""

    # split, row, url, place, source, reason, detail, archived_text
    documents: pl.DataFrame
    # row, position, key, size
    paragraphs: pl.DataFrame


class Text(NamedTuple):
    outline: Outline
    # Packed tables of row, position and words. No document is in two of them.
    chunks: list[bytes]


@contextmanager
def file_flags(files: dict[str, bytes]) -> Iterator[list[str]]:
    """Puts the content of each option's file in a temporary one on this executor, and gives the flags that name them."""
    with TemporaryDirectory() as folder:
        for option, content in files.items():
            Path(folder, option).write_bytes(content)
        yield [f"--{option}={Path(folder, option)}" for option in files]


def read(binary: str | None, flags: list[str], lang: str, unit: str, numbered: tuple[int, Split]) -> Text:
    """Without a `binary`, it runs the one in this executor's wheel. A failure fails the task, which Spark tries again."""
    number, split = numbered
    program = [binary] if binary else [sys.executable, "-m", "freqdict"]
    command = [*program, "extract", "--paragraphs", "--quiet", "--threads=1", *flags]
    documents, paragraphs, chunks, rows = [], [], [], 0
    with on_local_disk(split) as copy, subprocess.Popen([*command, "--", copy.path], stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        while True:
            lines = process.stdout.read(CHUNK_BYTES) + process.stdout.readline()
            chunk = pl.read_ndjson(lines, schema=DOCUMENT) if lines else DOCUMENT.to_frame()
            chunk = chunk.with_row_index("row", rows)
            rows += len(chunk)
            counted = _paragraphs(chunk, lang, unit)
            documents.append(chunk.with_columns(archived_text=_archived_text(split)).drop("paragraphs"))
            paragraphs.append(counted.drop("words"))
            chunks.append(_packed(counted.select("row", "position", "words")))
            if not lines:
                break
    if process.returncode != 0:
        raise RuntimeError(f"freqdict ended with status {process.returncode} on {split.file.path}")
    named = _with_true_names(pl.concat(documents), split, copy).with_columns(split=pl.lit(number, pl.UInt32))
    return Text(Outline(named, pl.concat(paragraphs)), chunks)


def _archived_text(split: Split) -> pl.Expr:
    """The hash of a document's words if it comes from a web archive, and otherwise null."""
    if not any(ending in split.file.path.lower() for ending in [".warc", ".wacz"]):
        return pl.lit(None, pl.UInt64)
    return pl.col("paragraphs").list.eval(pl.element().struct.field("forms")).list.join("\n").hash()


def _packed(table: pl.DataFrame) -> bytes:
    table.write_ipc(buffer := io.BytesIO(), compression="lz4")
    return buffer.getvalue()


def _paragraphs(documents: pl.DataFrame, lang: str, unit: str) -> pl.DataFrame:
    paragraphs = documents.select("row", "paragraphs").explode("paragraphs").unnest("paragraphs")
    words = pl.col(f"{unit}s")
    # A position only has to order the paragraphs of one document, and name one together with its row.
    return (
        paragraphs.with_row_index("position")
        .filter(pl.col("lang") == lang, words != "")
        .select("row", "position", "key", words=words, size=words.str.count_matches(" ", literal=True) + 1)
    )


def _with_true_names(documents: pl.DataFrame, split: Split, copy: LocalCopy) -> pl.DataFrame:
    """The addresses and sources that the documents would have in a build of all the inputs."""

    def true_address(name: str) -> pl.Expr:
        address = pl.col(name)
        original = copy.true_prefix + address.str.strip_prefix(copy.prefix)
        row = address.str.extract(r"#(\d+)$").cast(pl.Int64, strict=False) + split.rows_before
        renumbered = pl.coalesce(original.str.replace(r"\d+$", "") + row.cast(pl.String), original)
        return pl.when(address.str.starts_with(copy.prefix)).then(renumbered).otherwise(address).alias(name)

    if copy.prefix:
        documents = documents.with_columns(true_address("url"), true_address("place"))
    # Read by itself, a file is its own source.
    return documents.with_columns(pl.col("source").replace(Path(copy.path).resolve().name, split.file.source))
