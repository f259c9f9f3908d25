"""The Spark job on a standalone cluster, against `build --dedup exact`."""

import gzip
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import fs
from support import FREQDICT, ROOT, demo_documents, rows, run

ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    "SPARK_LOCAL_IP": "127.0.0.1",
    # SeaweedFS takes these as its only account. The client must not look for others on the network.
    "AWS_ACCESS_KEY_ID": "test",
    "AWS_SECRET_ACCESS_KEY": "test",
    "AWS_EC2_METADATA_DISABLED": "true",
}
COLUMNS = [
    "rank",
    "word",
    "count",
    "per_million",
    "zipf",
    "coverage",
    "documents",
    "sources",
    "balanced_rank",
    "dp",
    "juilland_d",
]


def record(kind, url, block):
    head = f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nContent-Length: {len(block)}\r\n\r\n"
    return gzip.compress(head.encode() + block + b"\r\n\r\n")


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """The files overlap in their paragraphs and in their addresses. SPARK_INPUTS names a folder of others."""
    if "SPARK_INPUTS" in os.environ:
        return Path(os.environ["SPARK_INPUTS"])
    folder, documents = tmp_path_factory.mktemp("inputs"), demo_documents()
    pages = [(f"http://{page.relative_to(ROOT / 'demo')}", page) for page in sorted(ROOT.glob("demo/k*/*.html"))]
    head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n"
    (folder / "z.warc.gz").write_bytes(b"".join(record("response", url, head + p.read_bytes()) for url, p in pages))
    wet = [record("conversion", document["url"], document["text"].encode()) for document in documents[:12]]
    (folder / "a.warc.wet.gz").write_bytes(b"".join(wet))
    pq.write_table(pa.Table.from_pylist(documents[10:-6]), folder / "b.parquet", row_group_size=5)
    # These rows go by their numbers, which decide whose copy of a paragraph counts.
    repeated = [{"text": f"{document['text']}\n{documents[-1]['text']}"} for document in documents[4:16]]
    pq.write_table(pa.Table.from_pylist(repeated), folder / "c d.parquet", row_group_size=4)
    (folder / "bare").mkdir()
    for number, document in enumerate(documents[-8:]):
        (folder / f"bare/{number % 3}.jsonl").open("a").write(json.dumps({"text": document["text"]}) + "\n{broken\n")
    return folder


@pytest.fixture(scope="module")
def corpus(inputs, tmp_path_factory):
    corpus = tmp_path_factory.mktemp("corpus")
    run(FREQDICT, "build", inputs, "--dedup", "exact", "--corpus", corpus)
    return corpus


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    yield folder, run(ROOT / "python/spark/cluster.sh", "start", folder, env=ENVIRONMENT).strip()
    run(ROOT / "python/spark/cluster.sh", "stop", folder)


@pytest.fixture
def s3(tmp_path, monkeypatch):
    """SeaweedFS on loopback, with the bucket `crawl`. Gives a client, and the query that leads an address to it."""
    with ExitStack() as sockets:
        free = [sockets.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(8)]
    names = [f"{part}.port{kind}" for kind in ["", ".grpc"] for part in ["s3", "master", "volume", "filer"]]
    flags = [f"-{name}={port}" for name, port in zip(names, free)]
    flags += ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", f"-dir={tmp_path}", "-master.volumeSizeLimitMB=64"]
    flags += ["-s3.port.iceberg=0", "-master.telemetry=false"]
    query = f"scheme=http&endpoint_override=127.0.0.1:{free[0]}&region=us-east-1"
    command = [ROOT / "target/conda-tools/bin/weed", "server", "-s3", *flags]
    with subprocess.Popen(command, env=ENVIRONMENT, stderr=subprocess.DEVNULL, cwd=tmp_path) as server:
        try:
            monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
            keys = {"access_key": "test", "secret_key": "test", "region": "us-east-1"}
            store = fs.S3FileSystem(endpoint_override=f"http://127.0.0.1:{free[0]}", allow_bucket_creation=True, **keys)
            for _ in range(120):
                with suppress(OSError):
                    store.create_dir("crawl")
                    break
                assert server.poll() is None
                time.sleep(0.5)
            yield store, query
        finally:
            server.kill()


def job(master, out, *arguments):
    settings = ["spark.sql.shuffle.partitions=2", "spark.ui.enabled=false", "spark.executor.memory=2g"]
    flags = [part for setting in settings for part in ["--conf", setting]]
    return [
        "spark-submit",
        "--master",
        master,
        *flags,
        ROOT / "python/spark/job.py",
        "--out",
        out,
        "--split-megabytes=0.001",
        *arguments,
    ]


def assert_same(out, corpus, unit):
    found = rows("top", "--all", "--subject", out)
    expected = rows("top", "--all", "--unit", unit, "--parts", "source", "--corpus", corpus)
    assert len(found) == len(expected) > 2000
    for one, other in zip(found, expected):
        assert [one[name] for name in COLUMNS] == pytest.approx([other[name] for name in COLUMNS], abs=1e-6)


def test_the_dictionary_is_that_of_a_build(cluster, inputs, corpus, tmp_path):
    out = tmp_path / "forms.parquet"
    run(*job(cluster[1], out, inputs), env=ENVIRONMENT)
    assert_same(out, corpus, "form")
    summary = ["compare", "pl-general", "--no-report", "--max-q", "1"]
    assert rows(*summary, "--subject", out) == rows(*summary, "--corpus", corpus)
    for name, subject in [("spark", ["--subject", out]), ("build", ["--corpus", corpus])]:
        run(FREQDICT, "export", tmp_path / name, "--format", "symspell", "--min-sources", "2", *subject)
    assert (tmp_path / "spark").read_text() == (tmp_path / "build").read_text()


def test_rare_words_are_left_out_and_the_workers_get_the_lexicon(cluster, inputs, corpus, tmp_path):
    (lexicon := tmp_path / "moje słowa.tsv").write_text("i\tspójnik\n")
    # The workers' program refuses to read the driver's folder, as another machine could not.
    (program := tmp_path / "freqdict").write_text(f"""#!/bin/sh
case "$*" in *{tmp_path}*) exit 1 ;; esac
exec {FREQDICT} "$@"
""")
    program.chmod(0o755)
    out = tmp_path / "lemmas.parquet"
    flags = ["--freqdict", program, "--unit", "lemma", "--lexicon", lexicon, "--min-count", "5"]
    run(*job(cluster[1], out, *flags, inputs), env=ENVIRONMENT)
    found = {row["word"]: row for row in rows("top", "--all", "--subject", out)}
    corrected = shutil.copytree(corpus, tmp_path / "corpus")
    run(FREQDICT, "build", "--lexicon", lexicon, "--corpus", corrected)
    [expected] = [row for row in rows("top", "--unit", "lemma", "--corpus", corrected) if row["word"] == "spójnik"]
    assert min(row["count"] for row in found.values()) >= 5
    assert found["spójnik"]["per_million"] == pytest.approx(expected["per_million"])


def test_the_workers_get_a_pack(cluster, tmp_path):
    sample, pack, out = ROOT / "docs/esperanto", tmp_path / "eo.pack", tmp_path / "lemmas.parquet"
    run(FREQDICT, "train", sample / "treebank.conllu", "--lang", "eo", "--out", pack)
    (texts := tmp_path / "story.jsonl").write_text(json.dumps({"text": (sample / "story.txt").read_text()}))
    run(*job(cluster[1], out, "--lang", "eo", "--unit", "lemma", "--pack", pack, texts), env=ENVIRONMENT)
    assert {row["word"]: row["count"] for row in rows("top", "--all", "--subject", out)}["libro"] == 7


def test_inputs_and_the_dictionary_may_be_on_s3(cluster, s3, inputs, corpus, tmp_path):
    store, query = s3
    for file in filter(Path.is_file, inputs.rglob("*")):
        with store.open_output_stream(f"crawl/in/{file.relative_to(inputs)}", compression=None) as out:
            out.write(file.read_bytes())
    run(*job(cluster[1], f"s3://crawl/out?{query}", f"s3://crawl/in?{query}"), env=ENVIRONMENT)
    (tmp_path / "out.parquet").write_bytes(store.open_input_file("crawl/out/dictionary.parquet").read())
    assert_same(tmp_path / "out.parquet", corpus, "form")


def test_a_worker_may_die_midway(cluster, inputs, corpus, tmp_path):
    # The first worker's second file stalls, so that it dies with one task done and one under way.
    folder, master = cluster
    stalling = tmp_path / "freqdict"
    stalling.write_text(f"""#!/bin/sh
case $PWD in *worker-1*) mkdir {tmp_path}/first 2>/dev/null || {{ touch {tmp_path}/stalled; sleep 300; }} ;;
*) for _ in $(seq 600); do [ -e {tmp_path}/stalled ] || sleep 0.2; done ;; esac
exec {FREQDICT} "$@"
""")
    stalling.chmod(0o755)
    out, log = tmp_path / "lemmas.parquet", tmp_path / "log"
    command = job(master, out, "--freqdict", stalling, "--unit", "lemma", inputs)
    with subprocess.Popen(command, env=ENVIRONMENT, stderr=log.open("w")) as driver:
        deadline = time.monotonic() + 300
        while not (tmp_path / "stalled").exists():
            assert driver.poll() is None and time.monotonic() < deadline, log.read_text()[-3000:]
            time.sleep(0.1)
        os.killpg(int((folder / "worker-1.pid").read_text()), signal.SIGKILL)
        assert driver.wait(timeout=900) == 0, log.read_text()[-3000:]
    assert "Lost executor" in log.read_text()
    assert_same(out, corpus, "lemma")
