"""Builds the dictionary of `freqdict build --dedup exact` on Spark, from WARC, WET, JSON Lines or Parquet files.

    spark-submit --master URL python/spark/job.py --out dictionary.parquet INPUT...

An input is a file or a folder on a disk that all machines share, or an address such as s3://bucket/folder. Every
machine needs freqdict's wheel, with its extra `spark`.
"""

import argparse
import io
import json
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import polars as pl
import pyarrow.parquet as pq
from pyarrow import fs
from pyspark import RDD, SparkConf, SparkContext, StorageLevel

from .. import FreqdictError, tag
from . import reading, repeats, sums
from .splits import File, Split, find_files, is_address, place, splits_of

SKIPS = pl.Schema({"reason": pl.String(), "len": pl.Int64(), "example": pl.String()})


def shuffle(tables: "RDD[pl.DataFrame]", schema: pl.Schema, to: pl.Expr, partitions: int) -> "RDD[pl.DataFrame]":
    """Sends each row to the partition `to`, and gives one table in each. Spark sees only packed pieces of tables."""

    def cut(table: pl.DataFrame) -> Iterable[tuple[int, bytes]]:
        table = table.select(schema.names()).cast(schema).with_columns(to=to % partitions)
        for (partition,), piece in table.partition_by("to", as_dict=True, include_key=False).items():
            piece.write_parquet(buffer := io.BytesIO(), statistics=False)
            yield int(partition), buffer.getvalue()

    def join(pieces: Iterable[tuple[int, bytes]]) -> Iterable[pl.DataFrame]:
        yield pl.concat([schema.to_frame(), *(pl.read_parquet(piece) for _, piece in pieces)], rechunk=True)

    return tables.flatMap(cut).partitionBy(partitions, int).mapPartitions(join)


def gather(tables: "RDD[pl.DataFrame]", schema: pl.Schema) -> "RDD[pl.DataFrame]":
    return shuffle(tables, schema, pl.lit(0), 1)


def tell_skips(outlines: "RDD[reading.Outline]") -> None:
    def skips(outline: reading.Outline) -> pl.DataFrame:
        example = pl.concat_str("url", "detail", separator=": ", ignore_nulls=True)
        return outline.documents.drop_nulls("reason").group_by("reason").agg(pl.len(), example=example.min())

    [table] = gather(outlines.map(skips), SKIPS).collect()
    for reason, count, example in table.group_by("reason").agg(pl.sum("len"), pl.min("example")).sort("reason").rows():
        print(f"Skipped as {reason}: {count}, such as {json.dumps(example)}", file=sys.stderr)


def local_files(args: argparse.Namespace) -> dict[str, Path]:
    return {option: path for option in ("lexicon", "pack") if (path := getattr(args, option))}


def count(spark: SparkContext, files: list[File], args: argparse.Namespace) -> None:
    """The text stays on the disk of the executor that read it. If that is lost, Spark reads its splits again."""
    cut = partial(splits_of, split_bytes=int(args.split_megabytes * 1e6))
    splits = list(enumerate(spark.parallelize(files).flatMap(cut).collect()))
    buckets = int(spark.getConf().get("spark.sql.shuffle.partitions") or min(len(splits), 2000))
    # These files are on the driver's machine, which the executors may not see.
    own_files = spark.broadcast({option: path.read_bytes() for option, path in local_files(args).items()})
    flags = extract_flags(args)

    def read(split: tuple[int, Split]) -> reading.Text:
        with reading.file_flags(own_files.value) as own_flags:
            return reading.read(args.freqdict, flags + own_flags, args.lang, args.unit, split)

    # There is one split in each partition, so a table that is sent back to its split meets it in `zip`.
    texts = spark.parallelize(splits, len(splits)).map(read).persist(StorageLevel.DISK_ONLY)
    outlines = texts.map(lambda text: text.outline).persist(StorageLevel.DISK_ONLY)
    send_back = partial(shuffle, to=pl.col("split"), partitions=len(splits))

    claims = shuffle(outlines.map(repeats.address_claims), repeats.ADDRESS_CLAIMS, pl.col("url").hash(), buckets)
    lost = send_back(claims.map(repeats.lost_addresses), repeats.LOST_ADDRESSES)
    keys = outlines.zip(lost).map(lambda pair: repeats.key_claims(*pair))
    claims = shuffle(keys, repeats.KEY_CLAIMS, pl.col("key").hash(), buckets)
    repeated = send_back(claims.map(repeats.repeats), repeats.REPEATS)
    repeated = outlines.zip(lost).zip(repeated).map(lambda parts: repeats.with_copies(*parts[0], parts[1]))

    sizes = gather(outlines.zip(repeated).map(lambda pair: sums.sizes(*pair)), sums.SIZES)
    [sources] = sizes.map(sums.summed_sizes).collect()
    tell_skips(outlines)
    if sources.is_empty():
        sys.exit(f"the inputs have no words in {args.lang}")

    shared = spark.broadcast(sources)
    partial_sums = texts.zip(repeated).flatMap(lambda pair: sums.partial_sums(*pair, shared.value))
    by_word = shuffle(partial_sums, sums.PARTIAL_SUMS, pl.col("word").hash(), buckets)
    measured = by_word.map(lambda table: sums.measured(table, shared.value))
    # One executor sorts the vocabulary, so the rare words must go before it is gathered.
    common = measured.map(lambda table: table.filter(pl.col("count") >= args.min_count))
    gather(common, sums.WORDS).foreach(partial(write, args, int(sources["size"].sum())))


def write(args: argparse.Namespace, total: int, words: pl.DataFrame) -> None:
    table = sums.ranked(words, total, args.lang)
    system, folder = place(args.out)
    system.create_dir(folder)
    table = table.with_columns(lang=pl.lit(args.lang), unit=pl.lit(args.unit))
    pq.write_table(table.to_arrow(), f"{folder}/dictionary.parquet", filesystem=system)


def extract_flags(args: argparse.Namespace) -> list[str]:
    given = {"--assume-lang": args.assume_lang, "--text-field": args.text_field}
    flags = [f"{flag}={value}" for flag, value in given.items() if value]
    return flags if args.unit == "lemma" else [*flags, "--no-lemmas"]


def arguments() -> tuple[argparse.Namespace, list[File]]:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders or addresses")
    parser.add_argument("--out", required=True, help="the dictionary's folder, which must not exist")
    parser.add_argument("--lang", default="pl", help="the language to count, in ISO 639-1 (default: pl)")
    parser.add_argument("--unit", choices=["form", "lemma"], default="form")
    parser.add_argument("--min-count", type=int, default=1, help="leave rarer words out of the file")
    parser.add_argument(
        "--split-megabytes", type=float, default=128, help="a task's share of a Parquet file (default: 128)"
    )
    parser.add_argument("--freqdict", help="another binary on the executors than the wheel's")
    for flag in ["--assume-lang", "--text-field"]:
        parser.add_argument(flag, help="as for `freqdict build`")
    for flag in ["--lexicon", "--pack"]:
        parser.add_argument(flag, type=Path, help="as for `freqdict build`; a file on this machine")
    args = parser.parse_args()
    # The executors have other working folders.
    if not is_address(args.out):
        args.out = str(Path(args.out).resolve())
    if args.freqdict and "/" in args.freqdict:
        args.freqdict = str(Path(args.freqdict).resolve())
    for option, path in local_files(args).items():
        if not path.is_file():
            parser.error(f"there is no {option} at {path}")
    if args.unit == "lemma" and not args.lexicon:
        try:
            tag("", args.lang, pack=args.pack)
        except FreqdictError:
            parser.error(f"lemmas in {args.lang} need a sound --pack for it, or --lexicon and --assume-lang")
    try:
        system, folder = place(args.out)
        if system.get_file_info(folder).type != fs.FileType.NotFound:
            parser.error(f"{args.out} exists; name a new folder")
        files = find_files(args.inputs)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    if not files:
        parser.error("the inputs hold no file")
    return args, files


def main() -> None:
    args, files = arguments()
    # Spark runs a task on each core, so a task must not start threads for all of them.
    settings = SparkConf().setAppName("freqdict").setExecutorEnv("POLARS_MAX_THREADS", "1")
    with SparkContext(conf=settings) as spark:
        count(spark, files, args)
