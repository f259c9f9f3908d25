"""Finds the input files, on a disk or in an object store, and cuts them into the work of single tasks."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import fs

ROWS_AT_ONCE = 1024


class File(NamedTuple):
    # The address that was named, such as `s3://bucket/crawl`. It is empty for the local disk.
    store: str
    path: str
    # The source of its rows that name neither a source nor an address.
    source: str

    def open(self) -> pa.NativeFile:
        return place(self.store)[0].open_input_file(self.path)


class Split(NamedTuple):
    file: File
    # For a part of a Parquet file, its row groups and the number of rows before them.
    row_groups: range | None = None
    rows_before: int = 0


class LocalCopy(NamedTuple):
    path: Path
    # The start of the addresses that freqdict gives to the copy's documents, and what stands for it in the original's.
    prefix: str = ""
    true_prefix: str = ""


def is_address(written: str) -> bool:
    return "://" in written


def place(written: str) -> tuple[fs.FileSystem, str]:
    """The file system of a local path or of an address, and the path within it."""
    return fs.FileSystem.from_uri(written) if is_address(written) else (fs.LocalFileSystem(), written)


def find_files(inputs: list[str]) -> list[File]:
    """In the order in which a build reads them. A file that is named twice is read once."""
    files: dict[str, File] = {}
    for written in inputs:
        store = written if is_address(written) else ""
        root = place(store)[1].rstrip("/") if store else Path(written).resolve(strict=True).as_posix()
        for path in _objects_under(store, root) if store else _files_under(Path(root)):
            source = (path.relative_to(root).parts or [path.name])[0]
            files.setdefault(path.as_posix(), File(store, path.as_posix(), source))
    return list(files.values())


def _files_under(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    elif path.resolve() not in above:
        for child in sorted(path.iterdir(), key=bytes):
            if not child.name.startswith("."):
                yield from _files_under(child, (*above, path.resolve()))


def _objects_under(store: str, root: str) -> list[PurePosixPath]:
    system, _ = place(store)
    if system.get_file_info(root).is_file:
        return [PurePosixPath(root)]
    listed = system.get_file_info(fs.FileSelector(root, recursive=True))
    paths = (PurePosixPath(found.path) for found in listed if found.is_file)
    visible = (path for path in paths if not any(part.startswith(".") for part in path.relative_to(root).parts))
    return sorted(visible, key=lambda path: path.parts)


def splits_of(file: File, split_bytes: int) -> list[Split]:
    """Parquet is cut after the row group that brings a split to `split_bytes`, unpacked. Any other file is one split."""
    if not file.path.lower().endswith(".parquet"):
        return [Split(file)]
    try:
        metadata = pq.read_metadata(file.open())
    except pa.ArrowInvalid:
        # freqdict then names the damage, as it does in a build.
        return [Split(file)]
    splits, first, size, rows, rows_before = [], 0, 0, 0, 0
    for number in range(metadata.num_row_groups):
        group = metadata.row_group(number)
        size, rows = size + group.total_byte_size, rows + group.num_rows
        if size >= split_bytes or number + 1 == metadata.num_row_groups:
            splits.append(Split(file, range(first, number + 1), rows_before))
            first, size, rows_before = number + 1, 0, rows
    return splits if len(splits) > 1 else [Split(file)]


@contextmanager
def on_local_disk(split: Split) -> Iterator[LocalCopy]:
    file = split.file
    if not file.store and split.row_groups is None:
        yield LocalCopy(Path(file.path))
        return
    with TemporaryDirectory() as temporary, file.open() as original:
        # The copy has the whole path of the original, so that freqdict spells its documents' addresses in the same way.
        folder = Path(temporary).resolve()
        copy = folder / file.path.lstrip("/")
        if not copy.resolve().is_relative_to(folder):
            raise ValueError(f"{file.path}: a name with `..` in it cannot be read")
        copy.parent.mkdir(parents=True, exist_ok=True)
        if split.row_groups is None:
            with copy.open("wb") as out:
                shutil.copyfileobj(original, out, 16 << 20)
        else:
            table = pq.ParquetFile(original)
            with pq.ParquetWriter(copy, table.schema_arrow, compression="none", write_statistics=False) as writer:
                for batch in table.iter_batches(ROWS_AT_ONCE, row_groups=split.row_groups, use_threads=False):
                    writer.write_batch(batch)
        scheme = file.store.split("://")[0]
        yield LocalCopy(copy, f"{folder.as_uri()}/", f"{scheme}://" if scheme else "file:///")
