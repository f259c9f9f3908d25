"""Builds the dictionary of `freqdict build --dedup exact` on Spark, from WARC, WET, JSON Lines or Parquet files.

    spark-submit --master URL spark/job.py --out dictionary.parquet INPUT...

`freqdict extract --paragraphs` does all the work on text, one file to a task. Spark removes the
repeated paragraphs and does the sums. Every machine needs freqdict, and the inputs at the same paths.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pyspark import StorageLevel
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as f

DOCUMENT = """url string, place string, source string, reason string, detail string,
    paragraphs array<struct<lang: string, key: long, forms: string, lemmas: string>>"""
# A source with fewer words weighs less in proportion.
FULL_VOTE = 1000
# Spark's name for the alphabet of a language that ICU has no rules for.
ROOT_ALPHABET = "UNICODE"


class Input(NamedTuple):
    number: int
    path: str
    # That of its rows that name neither a source nor an address.
    source: str


def files_under(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """In the order in which a build reads them."""
    if not path.is_dir():
        yield path
    elif path.resolve() not in above:
        for child in sorted(path.iterdir(), key=bytes):
            if not child.name.startswith("."):
                yield from files_under(child, (*above, path.resolve()))


def find_inputs(roots: list[Path]) -> list[Input]:
    sources: dict[Path, str] = {}
    for root in (root.resolve(strict=True) for root in roots):
        for path in files_under(root):
            sources.setdefault(path, (path.relative_to(root).parts or [path.name])[0])
    return [Input(number, str(path), source) for number, (path, source) in enumerate(sources.items())]


def extract(command: list[str], file: Input) -> Iterator[tuple[int, int, str, str, str]]:
    """Runs on an executor. A failure fails the task, which Spark tries again."""
    with subprocess.Popen([*command, "--", file.path], stdout=subprocess.PIPE, encoding="utf-8") as process:
        for row, line in enumerate(process.stdout or []):
            yield file.number, row, Path(file.path).resolve().name, file.source, line
    if process.returncode != 0:
        raise RuntimeError(f"freqdict ended with status {process.returncode} on {file.path}")


def read_documents(spark: SparkSession, inputs: list[Input], command: list[str]) -> DataFrame:
    lines = spark.sparkContext.parallelize(inputs, len(inputs)).flatMap(partial(extract, command))
    schema = "file long, row long, name string, folder string, line string"
    rows = spark.createDataFrame(lines, schema, verifySchema=False)
    documents = rows.select("*", f.inline(f.array(f.from_json("line", DOCUMENT, {"mode": "FAILFAST"})))).drop("line")
    # A file by itself is its own source.
    source = f.when(f.col("source") == f.col("name"), f.col("folder")).otherwise(f.col("source"))
    return documents.withColumn("source", source).persist(StorageLevel.DISK_ONLY)


def with_own_addresses(documents: DataFrame) -> DataFrame:
    """Of the rows that name one address, the first has it, and the others go by their places."""
    named = documents.where("place is not null").select("url", "file", "row")
    turn = f.row_number().over(Window.partitionBy("url").orderBy("file", "row"))
    later = named.withColumn("turn", turn).where("turn > 1").drop("url")
    return documents.join(later, ["file", "row"], "left").withColumn("url", f.expr("nvl2(turn, place, url)"))


def counted_paragraphs(documents: DataFrame, lang: str, unit: str) -> DataFrame:
    """A paragraph with a key counts only in its first place, by source and then by address."""
    paragraphs = documents.select("source", "url", f.posexplode("paragraphs")).where(f.col("col.lang") == lang)
    paragraphs = paragraphs.select("col.key", "source", "url", "pos", f.col(f"col.{unit}s").alias("words"))
    first = f.min(f.struct("source", "url", "pos", "words")).alias("first")
    owned = paragraphs.where("key is not null").groupBy("key").agg(first).select("first.*")
    return owned.unionByName(paragraphs.where("key is null").drop("key"))


def by_source(paragraphs: DataFrame) -> DataFrame:
    # With each document in one partition, its words are summed before any of them is shuffled.
    words = paragraphs.repartition("url").select("source", "url", f.explode(f.split("words", " ")).alias("word"))
    in_documents = words.groupBy("source", "url", "word").count()
    sums = f.sum("count").alias("count"), f.count("*").alias("documents")
    return in_documents.groupBy("source", "word").agg(*sums).persist(StorageLevel.DISK_ONLY)


def measured(counts: DataFrame) -> DataFrame:
    """The measures are defined in docs/dictionary.md."""
    sizes = counts.groupBy("source").agg(f.sum("count").alias("size"))
    whole = sizes.agg(f.sum("size").alias("total"), f.count("*").alias("parts"))
    rows = counts.join(sizes, "source").crossJoin(f.broadcast(whole)).withColumn("rate", f.expr("count / size"))
    rows = rows.withColumn("vote", f.expr(f"least(size / {FULL_VOTE}, 1) * sqrt(rate)")).selectExpr(
        "*",
        "row_number() over (partition by word order by vote desc) as turn",
        "sum(count) over (partition by word) as all",
    )
    sums = {
        "count": "sum(count)",
        "documents": "sum(documents)",
        "sources": "count(*)",
        # The largest vote is lowered to the second largest.
        "support": "sum(vote * case turn when 1 then 0 when 2 then 2 else 1 end)",
        "dp": "sum(greatest(count / all - size / total, 0))",
        "variation": "greatest(first(parts) * sum(rate * rate) / pow(sum(rate), 2) - 1, 0)",
    }
    words = rows.groupBy("word", "total", "parts").agg(*(f.expr(sql).alias(name) for name, sql in sums.items()))
    evenness = "greatest(1 - sqrt(variation / (parts - 1)), 0)"
    return words.withColumn("juilland_d", f.expr(f"case when parts > 1 then if(sources > 1, {evenness}, 0) end"))


def ranked(words: DataFrame, alphabet: str) -> DataFrame:
    """One executor sorts the vocabulary, spilling to its disk."""
    by_count = Window.orderBy(f.desc("count"), f.collate("word", alphabet), "word")
    covered = f.sum("count").over(by_count.rowsBetween(Window.unboundedPreceding, Window.currentRow))
    words = words.withColumns({"rank": f.row_number().over(by_count), "covered": covered})
    words = words.withColumn("per_million", f.expr("count * 1e6 / total")).persist(StorageLevel.DISK_ONLY)
    # The word in the k-th place by support gets the k-th highest rate.
    places = words.withColumn("place", f.row_number().over(Window.orderBy(f.desc("support"), "rank")))
    return places.join(words.selectExpr("rank as place", "per_million as balanced"), "place").selectExpr(
        *["rank", "word", "count", "per_million"],
        "log10(per_million) + 3 as zipf",
        "1e2 * covered / total as coverage",
        *["documents", "sources", "balanced", "dp", "juilland_d"],
    )


def alphabet_of(spark: SparkSession, lang: str) -> str:
    return ROOT_ALPHABET if spark.sql("from collations()").where(f.col("NAME") == lang).isEmpty() else lang


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="+", type=Path, metavar="INPUT", help="files or folders")
    parser.add_argument("--out", required=True, help="the dictionary's folder, which must not exist")
    parser.add_argument("--lang", default="pl", help="the language to count, in ISO 639-1 (default: pl)")
    parser.add_argument("--unit", choices=["form", "lemma"], default="form")
    parser.add_argument("--min-count", type=int, default=1, help="leave rarer words out of the file")
    parser.add_argument("--freqdict", default="freqdict", help="the binary on the executors")
    for flag in ["--assume-lang", "--text-field", "--lexicon"]:
        parser.add_argument(flag, help="as for `freqdict build`")
    args = parser.parse_args()
    for path in args.inputs:
        if not path.exists():
            parser.error(f"{path}: there is no such file or folder")
    if Path(args.out).exists():
        parser.error(f"{args.out} exists; name a new folder")
    if args.unit == "lemma" and args.lang != "pl" and not args.lexicon:
        parser.error(f"lemmas in {args.lang} need --lexicon and --assume-lang")
    return args


def main() -> None:
    args = arguments()
    lexicon = args.lexicon and Path(args.lexicon).resolve()
    flags = {"--assume-lang": args.assume_lang, "--text-field": args.text_field, "--lexicon": lexicon}
    binary = str(Path(args.freqdict).resolve()) if "/" in args.freqdict else args.freqdict
    command = [binary, "extract", "--paragraphs", "--quiet", "--threads=1"]
    command += [f"{flag}={value}" for flag, value in flags.items() if value]
    if not (inputs := find_inputs(args.inputs)):
        sys.exit("the inputs hold no file")

    spark = SparkSession.builder.appName("freqdict").getOrCreate()
    documents = read_documents(spark, inputs, command)
    counts = by_source(counted_paragraphs(with_own_addresses(documents), args.lang, args.unit))
    is_empty = counts.isEmpty()
    # There are a few dozen reasons, so this is all that the driver holds beside the files' names.
    example = f.min(f.concat_ws(": ", "url", "detail")).alias("example")
    for reason in documents.where("reason is not null").groupBy("reason").agg(f.count("*"), example).collect():
        print(f"Skipped as {reason[0]}: {reason[1]}, such as {json.dumps(reason[2])}", file=sys.stderr)
    if is_empty:
        sys.exit(f"the inputs have no words in {args.lang}")

    words = ranked(measured(counts), alphabet_of(spark, args.lang)).where(f.col("count") >= args.min_count)
    words = words.withColumns({"lang": f.lit(args.lang), "unit": f.lit(args.unit)})
    words.repartition(1).sortWithinPartitions("rank").write.parquet(args.out)


if __name__ == "__main__":
    main()
