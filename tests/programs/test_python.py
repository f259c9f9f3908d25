"""The Python module, which `.ci/run` builds with `maturin develop`."""

import json
import multiprocessing
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
from datetime import date, timedelta
from pathlib import Path

import duckdb
import freqdict
import nbclient
import nbformat
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from freqdict import options
from support import FREQDICT, ROOT, demo_documents, rows, run, running, web_server

COMMANDS = """top word kwic count collocations sketch fields keywords trends search suggest similar coverage compare
    export urls extract build matrix status"""
TEXTS = ["Ala ma kota, a kot ma Alę i nie chce jej oddać.", "Stary żółw idzie do domu, bo jest już bardzo późno."]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    documents = [
        document | {"date": date(2001 + at % 4, 1, 1), "part": "ab"[at % 2]}
        for at, document in enumerate(demo_documents())
    ]
    return freqdict.build(tmp_path_factory.mktemp("python") / "corpus", pl.DataFrame(documents), quiet=True)


@pytest.mark.parametrize(
    ("command", "arguments", "keywords", "flags"),
    [
        ("top", [], {"unit": "lemma", "n": 9, "pos": ["noun", "verb"], "where": "year>=2002"}, "--unit lemma -n9 --pos noun,verb --where year>=2002"),
        ("kwic", ['[pos="adjective"] [pos="noun"]'], {"show": "tag", "context": "sentence"}, "--show tag --context sentence"),
        ("count", ["nie"], {"by": "year"}, "--by year"),
        ("collocations", ["się"], {"all": True}, "--all"),
        ("sketch", ["woda"], {}, ""),
        ("keywords", [], {"where": ["part=a", "year<2004"], "no_names": True, "max_q": 1}, "--where part=a --where year<2004 --no-names --max-q 1"),
        ("trends", [], {"all": True, "min_sources": 1, "max_q": 1}, "--all --min-sources 1 --max-q 1"),
        ("search", ["-pies woda"], {"weights": {"title": 9}, "explain": True}, "--weights title=9 --explain"),
        ("suggest", ["wo"], {}, ""),
        ("similar", [demo_documents()[0]["url"]], {}, ""),
        ("fields", [], {}, ""),
        ("matrix", [], {"unit": "2gram", "n": 5}, "--unit 2gram -n5"),
        ("urls", [], {"state": "done"}, "--state done"),
        ("coverage", [ROOT / "demo"], {"n": 500}, "-n500"),
        ("compare", ["pl-general", "sfjp-2001"], {}, "--no-report"),
    ],
)  # fmt: skip
def test_a_method_gives_the_rows_of_its_command(corpus, command, arguments, keywords, flags):
    table = getattr(corpus, command)(*arguments, **keywords)
    printed = run(FREQDICT, command, "--corpus", corpus.path, "--format=jsonl", *flags.split(), "--", *arguments)
    expected = [dict.fromkeys(table.columns) | json.loads(line) for line in printed.splitlines()]
    assert list(table) == expected != []
    # Each of the three readers of Arrow streams takes every column, the nested ones too.
    assert pl.DataFrame(table).shape == pa.table(table).shape == (len(expected), len(table.columns))
    assert len(duckdb.from_arrow(table).fetchall()) == len(expected)


def test_values_keep_their_types_in_a_frame(corpus):
    table = corpus.trends(all=True, min_sources=1, max_q=1)
    assert pl.DataFrame(table).to_dicts() == pa.table(table).to_pylist() == list(table)
    assert pd.DataFrame.from_arrow(table)["count"].tolist() == table["count"]
    assert table[-1] == table[len(table) - 1 :][0]
    assert pl.DataFrame(corpus.kwic("niczegotakiego")).columns == corpus.kwic("nie").columns


def test_word_status_export_and_fields(corpus, tmp_path):
    assert [corpus.word("woda")] == rows("word", "woda", "--corpus", corpus.path)
    assert corpus.status()["words"] == sum(corpus.top(all=True)["count"])
    corpus.export(tmp_path / "words.parquet", unit="lemma", n=5)
    assert pl.read_parquet(tmp_path / "words.parquet")["word"].to_list() == corpus.top(unit="lemma", n=5)["word"]
    corpus.kwic("nie", out=tmp_path / "lines.csv")
    assert len(pl.read_csv(tmp_path / "lines.csv")) == corpus.count("nie")[0]["count"]
    assert corpus.top(only_words={"nie", "żółwik"})["word"] == ["nie", "żółwik"]
    assert corpus.compare(corpus)[0]["spearman"] == pytest.approx(1)
    (tmp_path / "fields.csv").write_text(f"url,genre\n{demo_documents()[0]['url']},fakt\n")
    corpus.set_fields(tmp_path / "fields.csv")
    assert corpus.status(where="genre=fakt")["documents"] == 1
    corpus.check()


@pytest.mark.parametrize("command", COMMANDS.split())
def test_the_keywords_are_the_commands_flags(command):
    kind, help_text = getattr(options, command.title()), run(FREQDICT, command, "--help")
    flags = {name.replace("-", "_") for name in re.findall(r"^ +(?:-\w, )?--?([\w-]+)", help_text, re.MULTILINE)}
    of_terminals = {"corpus", "quiet", "help", "format", "dry_run", "list", "no_report"}
    of_set_fields = {"from", "encoding"} if command == "fields" else set()
    assert flags - of_terminals - of_set_fields == kind.__annotations__.keys() - {"format"}


@pytest.mark.parametrize(
    "given",
    [
        lambda: {"texts": (text for text in TEXTS)},
        lambda: {"texts": pl.Series(TEXTS)},
        lambda: {"inputs": pa.table({"text": TEXTS})},
        lambda: {"inputs": pd.DataFrame({"tekst": TEXTS, "nakład": [1900, None]}), "text_field": "tekst"},
    ],
)
def test_texts_in_memory_count_once_however_often_they_are_given(tmp_path, given):
    for _ in range(2):
        corpus = freqdict.build(tmp_path / "corpus", **given(), assume_lang="pl", dedup="none", quiet=True)
    assert (corpus.status()["documents"], corpus.count("kot", unit="lemma")[0]["count"]) == (2, 2)
    assert not list(corpus.path.glob("corpus.uploads/*"))
    if "text_field" in given():
        assert "1900" in corpus.fields("nakład")["value"]


def test_errors_are_typed_and_name_keywords(corpus, tmp_path):
    with pytest.raises(freqdict.NoCorpusError):
        freqdict.Corpus(tmp_path)
    with pytest.raises(TypeError, match="no option 'mincount'.*min_count"):
        corpus.top(mincount=2)
    with pytest.raises(freqdict.UsageError, match="^up_to_coverage needs a percentage"):
        corpus.top(up_to_coverage=200)
    with pytest.raises(ValueError, match='^unit is "lemat"; it can be .*lemma-pos'):
        corpus.top(unit="lemat")
    for wrong in [{"n": -1}, {"n": 1.125}, {"n": [1, 2]}, {"n": 1, "all": True}, {"no_names": "maybe"}]:
        with pytest.raises(freqdict.UsageError, match="^(n|all|no_names) "):
            corpus.top(**wrong)
    (own := tmp_path / "own.csv").write_text("nie,5\n")
    with pytest.raises(freqdict.UsageError, match="would be overwritten"):
        corpus.keywords(against_list=own, out=own)
    assert corpus.kwic("nie", n=1).notes[-1].endswith("There are more; `all` shows them.")
    with pytest.raises(freqdict.BadListError):
        corpus.compare(ROOT / "LICENSE-MIT")
    # Neither of these may start a crawl.
    for inputs in [[], TEXTS]:
        with pytest.raises(freqdict.UsageError):
            freqdict.build(tmp_path / "new", inputs, max_pages=0)


def test_a_table_shows_text_as_text(tmp_path):
    corpus = freqdict.build(tmp_path / "corpus", texts=[f"{TEXTS[0]} <script>a</script>"], assume_lang="pl", quiet=True)
    table = corpus.kwic("oddać")
    assert "&lt;script&gt;" in table._repr_html_() and "<script>" not in table._repr_html_()
    assert "Hits: 1." in repr(table)


def test_tags_and_frequencies_need_no_corpus():
    assert [(word["lemma"], word["pos"]) for word in freqdict.tag("Ala ma kota.")][1:] == [
        ("mieć", "verb"),
        ("kot", "noun"),
    ]
    [first] = rows("top", "-n1", "--subject", "pl-general")
    assert freqdict.zipf_frequency(first["word"].upper(), "pl") == pytest.approx(first["zipf"], abs=0.01)
    assert 0 < freqdict.zipf_frequency("nie ma") < freqdict.zipf_frequency("ma")
    assert freqdict.zipf_frequency("niczegotakiego") == 0
    assert freqdict.top_n_list("pl", 1) == [first["word"]]


def test_wordfreqs_arguments_work():
    assert freqdict.word_frequency("nie", "pl-PL", wordlist="best") == freqdict.word_frequency("nie", "pl") > 0
    assert "się" in freqdict.top_n_list("pl_PL", 9, "best")
    plain = freqdict.top_n_list("pl", 9, ascii_only=True)
    assert len(plain) == 9 and "".join(plain).isascii()
    with pytest.raises(freqdict.UsageError, match="pl-general"):
        freqdict.zipf_frequency("le", "fr")
    # These are wordfreq's own figures.
    for word, lang, expected in [("the", "en-US", 7.73), ("Straße", "de", 5.27), ("İçin", "tr", 6.9)]:
        assert freqdict.zipf_frequency(word, lang) == pytest.approx(expected, abs=0.03)


def test_a_pack_is_trained_and_used(tmp_path):
    [report] = freqdict.train(ROOT / "docs/esperanto/treebank.conllu", lang="eo", out=(pack := tmp_path / "eo.pack"))
    assert report["bytes"] == pack.stat().st_size
    words = freqdict.tag("Ni vidis la birdojn.", pack=pack, universal=True)
    assert [words[3][name] for name in ("lemma", "upos", "feats")] == ["birdo", "NOUN", "Case=Acc|Number=Plur"]
    corpus = freqdict.build(tmp_path / "corpus", ROOT / "docs/esperanto/story.txt", pack=pack, quiet=True)
    assert {row["lang"]: row["tags"] for row in freqdict.languages(corpus)}["eo"] == "pack"


@pytest.mark.parametrize("column", [list, pl.Series, pd.Series, pa.array])
def test_a_column_of_texts_is_tagged_with_each_tokens_place(column):
    texts = ["Ala  ma ko\u00adta!", None, "😀 Tak, 2 żółwie."]
    table = freqdict.tag(column(texts), offsets=True, punctuation=True)
    assert [texts[token["row"]][token["start"] : token["end"]] for token in table] == table["spelling"]
    assert table["spelling"] == ["Ala", "ma", "ko\u00adta", "!", "😀", "Tak", ",", "2", "żółwie", "."]
    assert [token["lemma"] for token in table if token["is_word"]][2:] == ["kot", "tak", "żółw"]
    assert freqdict.tag(column(texts)).columns == ["row", "form", "lemma", "tag", "pos"]


@pytest.mark.parametrize("unit", ["form", "lemma", "lemma-pos", "tag", "2gram", "term", "letters"])
def test_a_matrix_adds_up_to_the_dictionary(corpus, unit):
    frame, top = pl.DataFrame(corpus.matrix(unit=unit, n=30)), corpus.top(unit=unit, n=30)
    assert frame.columns[:3] == ["document_id", "document_source", "document_size"]
    assert list(frame.drop(frame.columns[:3]).sum().row(0)) == top["count"]
    assert [name.split("/")[0] for name in frame.columns[3:]] == top["word"]
    assert frame["document_id"].n_unique() == corpus.status()["documents"]


def test_tables_and_corpora_can_be_pickled(corpus):
    for table in [corpus.trends(all=True, min_sources=1, max_q=1), corpus.kwic("niczegotakiego")]:
        copy = pickle.loads(pickle.dumps(table))
        assert (list(copy), copy.columns, copy.notes) == (list(table), table.columns, table.notes)
        assert pl.DataFrame(copy).equals(pl.DataFrame(table))
    assert list(pickle.loads(pickle.dumps(corpus)).top()) == list(corpus.top())


def test_an_open_corpus_follows_later_builds_and_a_new_corpus_in_its_place(tmp_path):
    with freqdict.build(tmp_path / "corpus", texts=TEXTS[:1], assume_lang="pl", quiet=True) as corpus:
        assert corpus.count("żółw")[0]["count"] == 0
        freqdict.build(corpus.path, texts=TEXTS[1:], assume_lang="pl", quiet=True)
        assert (corpus.count("żółw")[0]["count"], corpus.count("kot")[0]["count"]) == (1, 1)
        corpus.path.rename(tmp_path / "earlier")
        freqdict.build(corpus.path, texts=TEXTS[1:], assume_lang="pl", quiet=True)
        assert (corpus.count("żółw")[0]["count"], corpus.count("kot")[0]["count"]) == (1, 0)


def work(folder):
    corpus = freqdict.build(folder, ROOT / "demo", quiet=True)
    corpus.export(folder.with_suffix(".parquet"))
    corpus.check()
    return corpus.top(unit="lemma"), corpus.word("woda"), corpus.compare("pl-general")[0]["shared"]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_can_work_after_its_parent_has(tmp_path):
    top, _, shared = work(tmp_path / "parent")
    with multiprocessing.get_context("fork").Pool(2) as pool:
        for found in pool.map_async(work, [tmp_path / "parent", tmp_path / "child"]).get(timeout=120):
            assert (list(found[0]), found[2]) == (list(top), shared)


@pytest.fixture
def ctrl_c_raises():
    """A shell starts a background job with SIGINT ignored, and Python then leaves it so."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


@pytest.mark.usefixtures("ctrl_c_raises")
def test_ctrl_c_saves_a_crawl_whose_server_is_a_python_thread(tmp_path, capsys):
    """The server could not answer if the call held the GIL."""
    texts = [document["text"] for document in demo_documents()]

    def answer(request):
        if not request.path[1:].isdigit():
            return None
        number = int(request.path[1:])
        if number == 5 and site.asked.count("/5") == 1:
            threading.Thread(target=os.kill, args=(os.getpid(), signal.SIGINT)).start()
        return "text/html", f"<article><p>{texts[number]}</article><a href=/{min(number + 1, 12)}>dalej</a>"

    with running(web_server(answer)) as site:
        with pytest.raises(KeyboardInterrupt):
            freqdict.build(tmp_path / "corpus", site.url + "/0", delay=timedelta(seconds=0.4))
        assert 4 <= freqdict.Corpus(tmp_path / "corpus").status()["documents"] < 13
        assert re.search(r"build: \d+ s, \d+ pages", capsys.readouterr().err)
        assert freqdict.build(tmp_path / "corpus", site.url + "/5", delay=0).status()["documents"] == 13


def test_the_wheels_command_is_the_binary(corpus):
    command = Path(sys.executable).with_name("freqdict")
    assert run(command, "top", "--corpus", corpus.path) == run(FREQDICT, "top", "--corpus", corpus.path)
    assert subprocess.run([command, "top", "--unit=x"], capture_output=True, check=False).returncode == 2


def test_the_notebook_runs(tmp_path):
    notebook = nbformat.read(ROOT / "docs/tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("<table>" in output.get("data", {}).get("text/html", "") for output in outputs) >= 4
