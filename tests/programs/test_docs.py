"""The commands and the Python in the docs run, on a small folder of model-written text, and their links lead somewhere."""

import contextlib
import re
import shlex
import shutil
import subprocess

import openpyxl
import pytest
from support import FREQDICT, ROOT, demo_documents, run

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
# These would reach the network, wait for Ctrl-C, or need what such a command has made. Only their flags are checked.
NOT_RUN = re.compile(
    r"https?://|example\.org|^freqdict (serve|build$|build.*--refresh)|--corpus news|crawl\.warc|words\.parquet --"
    r"|--subject words|--codes"
)
WORDS = "Stary żółw podał prawą rękę za mostem, a mocny i silny człowiek zaniósł telefon do starego domu numer {}."


def blocks(page, kinds):
    return re.findall(rf"^```(?:{kinds})\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands(page):
    lines = (line.removeprefix("$ ") for block in blocks(page, "sh|console") for line in block.splitlines())
    return [shlex.split(line, comments=True) for line in lines if line.startswith("freqdict ")]


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """The files that the docs name, and a corpus of them."""
    folder, table = tmp_path_factory.mktemp("docs"), [["file", "gender", "year", "genre"]]
    (folder / "books").mkdir()
    for number, document in enumerate(demo_documents()):
        (folder / f"books/{number}.txt").write_text(f"{document['text']}\n{WORDS.format('i' * (number + 2))}\n")
        table.append([f"{number}.txt", "FM"[number % 2], 1900 + number % 4, ["news", "fakt", "lit"][number % 3]])
    (folder / "books.csv").write_text("\n".join(",".join(map(str, row)) for row in table))
    workbook = openpyxl.Workbook()
    for row in table:
        workbook.active.append(row)
    workbook.save(folder / "books.xlsx")
    (folder / "ref.csv").write_text("word,count\nw,90\nsię,70\ndom,3\n")
    (folder / "stimuli.txt").write_text("dom\nżółw\n")
    (folder / "story.txt").write_text(WORDS.format("jeden"))
    run(FREQDICT, "build", "books", cwd=folder)
    run(FREQDICT, "fields", "--from", "books.csv", cwd=folder)
    return folder


@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands(page) and page.stem != "languages"], ids=lambda page: page.name
)
def test_the_commands_run(page, prepared, tmp_path):
    shutil.copytree(prepared, folder := tmp_path / "copy")
    for words in commands(page):
        if NOT_RUN.search(" ".join(words)):
            # The parser reads from the left, and stops at the first flag that it does not know.
            parsed = subprocess.run(
                [FREQDICT, *words[1:], "--no-such-flag"], capture_output=True, text=True, check=False
            )
            assert "unexpected argument '--no-such-flag'" in parsed.stderr, words
        else:
            run(FREQDICT, *words[1:], cwd=folder)


def test_the_page_on_languages_leads_from_a_treebank_to_a_sketch(tmp_path):
    shutil.copytree(ROOT / "docs/esperanto", folder := tmp_path / "esperanto")
    *_, sketch = (run(FREQDICT, *words[1:], cwd=folder) for words in commands(ROOT / "docs/languages.md"))
    assert re.search(r"object_of.*\blegi\b", sketch, re.DOTALL), sketch


def test_the_python_runs(prepared):
    names = {}
    with contextlib.chdir(prepared):
        exec("\n".join(blocks(ROOT / "docs/python.md", "python")), names)  # noqa: S102
    assert len(names["lemmas"]) == 1000


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], anchor
