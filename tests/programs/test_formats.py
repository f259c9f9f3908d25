"""Files that LibreOffice, pandoc, wget, pyarrow and the archivers write from the demo's text give its very counts."""

import html
import http.server
import re
import shutil
import threading
import zlib
from collections import Counter
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import demo_documents, rows, run


@pytest.fixture(scope="module")
def paragraphs():
    return list(dict.fromkeys(line for page in demo_documents() for line in page["text"].split("\n")))


@pytest.fixture(scope="module")
def source(paragraphs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    (folder / "a.txt").write_text("\n\n".join(paragraphs))
    # A word is cut by markup, as editors leave it.
    body = "".join("<p>" + re.sub(r"^(\w)", r"<b>\1</b>", html.escape(line)) + "</p>\n" for line in paragraphs)
    (folder / "a.html").write_text(f"<!DOCTYPE html><html lang=pl><meta charset=utf-8><body>{body}")
    return folder


def words(*inputs):
    documents = rows("extract", "--words", "--assume-lang", "pl", *inputs)
    return Counter(word["form"] for document in documents for word in document["words"])


@pytest.fixture(scope="module")
def expected(source):
    counts = words(source / "a.txt")
    assert counts.total() > 7000
    return counts


def assert_same(found, expected):
    assert (found - expected, expected - found) == ({}, {})


@pytest.mark.parametrize(
    "name, kind",
    [(f"a.{kind}", kind) for kind in ["docx", "odt", "rtf", "pptx"]]
    + [("a.epub", "epub3"), ("a.md", "gfm"), ("a.xml", "tei"), ("a.xml", "docbook"), ("a.xml", "jats")],
)
def test_pandoc(source, expected, tmp_path, name, kind):
    run("pandoc", "-s", source / "a.html", "-t", kind, "-M", "title=1", "-o", tmp_path / name)
    assert_same(words(tmp_path / name), expected)


@pytest.mark.parametrize("kind", ["docx", "odt", "rtf", "epub", "pdf"])
def test_libreoffice(source, expected, convert, kind):
    assert_same(words(convert(source / "a.html", kind, "--infilter=HTML (StarWriter)")), expected)


@pytest.mark.parametrize("kind", ["xlsx", "ods", "csv:Text - txt - csv (StarCalc):59,34,76"])
def test_spreadsheets(paragraphs, expected, convert, tmp_path, kind):
    cells = "".join(f"{number}\t{line}\n" for number, line in enumerate(paragraphs))
    (tmp_path / "a.csv").write_text(f"1\t2\n{cells}")
    assert_same(words("--text-field", "2", convert(tmp_path / "a.csv", kind, "--infilter=CSV:9,,76")), expected)


def book(paragraphs):
    """Narrow, justified, hyphenated columns under a running head, with footnotes."""
    names = ["office", "text", "style"]
    spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in names)
    note = '<text:note text:note-class="footnote"><text:note-body><text:p text:style-name="N">{}</text:p></text:note-body></text:note>'
    lines = [html.escape(line) for line in paragraphs]
    body = [line + (note.format(lines.pop()) if at % 20 == 5 else "") for at, line in enumerate(lines)]
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {spaces} xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0"
 office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text">
<office:styles><style:style style:name="B" style:family="paragraph">
<style:paragraph-properties fo:text-align="justify" fo:text-indent="6mm"/>
<style:text-properties fo:language="pl" fo:country="PL" fo:hyphenate="true" fo:font-size="12pt"/></style:style>
<style:style style:name="N" style:family="paragraph"><style:text-properties fo:font-size="9pt"/></style:style></office:styles>
<office:automatic-styles><style:page-layout style:name="L">
<style:page-layout-properties fo:page-width="148mm" fo:page-height="210mm" fo:margin="15mm">
<style:columns fo:column-count="2" fo:column-gap="6mm"/></style:page-layout-properties></style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="L">
<style:header><text:p>Wypisy żywej polszczyzny</text:p></style:header>
<style:footer><text:p>Strona <text:page-number/></text:p></style:footer></style:master-page></office:master-styles>
<office:body><office:text>{"".join(f'<text:p text:style-name="B">{line}</text:p>' for line in body)}</office:text></office:body>
</office:document>"""


@pytest.mark.parametrize("kind", ["pdf", "docx", "odt", "rtf"])
def test_a_book_loses_its_running_heads_and_keeps_its_words_whole(paragraphs, expected, convert, tmp_path, kind):
    (tmp_path / "book.fodt").write_text(book(paragraphs))
    file = convert(tmp_path / "book.fodt", kind)
    if kind == "pdf":
        as_printed = run("pdftotext", "-raw", file, "-")
        assert len(re.findall(r"\w-\n", as_printed)) > 300 and as_printed.count("Wypisy") > 10
    assert_same(words(file), expected)


def test_a_scan_and_a_locked_file_are_named(source, convert, tmp_path):
    pdf = convert(source / "a.html", "pdf", "--infilter=HTML (StarWriter)")
    run("pdftoppm", "-png", "-r", "40", "-singlefile", pdf, tmp_path / "page")
    [scan] = rows("extract", convert(tmp_path / "page.png", "pdf"))
    assert scan["reason"] == "no-text" and "scan" in scan["detail"]
    password = '{"EncryptFile":{"type":"boolean","value":"true"},"DocumentOpenPassword":{"type":"string","value":"x"}}'
    shutil.copy(source / "a.txt", tmp_path)
    [locked] = rows("extract", convert(tmp_path / "a.txt", f"pdf:writer_pdf_Export:{password}"))
    assert locked["reason"] == "encrypted"
    run("zip", "-P", "x", "a.zip", "a.txt", cwd=tmp_path)
    assert [member["reason"] for member in rows("extract", tmp_path / "a.zip")] == ["encrypted"]


@pytest.mark.parametrize(
    "command",
    ["gzip a.txt", "bzip2 a.txt", "xz a.txt", "zstd --rm a.txt", "zip -m a.zip a.txt", "zip -m - a.txt | cat > a.zip"]
    + [f"tar caf a.{ending} a.txt --remove-files" for ending in ["tar", "tgz", "tar.bz2", "tar.xz", "tar.zst"]]
    + ["pandoc a.txt -f commonmark -o a.docx && zip -m a.zip a.docx && tar caf a.tar.gz a.zip && rm a.txt a.zip"],
)
def test_archivers(source, expected, tmp_path, command):
    shutil.copy(source / "a.txt", tmp_path)
    run("sh", "-c", command, cwd=tmp_path)
    assert_same(words(tmp_path), expected)


@pytest.mark.parametrize("compression", ["snappy", "zstd", "gzip", "brotli", "lz4", "none"])
def test_pyarrow(paragraphs, expected, tmp_path, compression):
    fields = {"url": "https://a.example/", "date": datetime(2024, 5, 6), "tags": ["a"], "language_score": 0.9}
    table = pa.Table.from_pylist([{"text": line, "id": n, **fields} for n, line in enumerate([None, *paragraphs])])
    pq.write_table(table, tmp_path / "a.parquet", compression=compression, row_group_size=100)
    assert_same(words(tmp_path), expected)
    empty, first, *_ = rows("extract", tmp_path)
    assert (empty["reason"], first["id"], first["date"], first["source"]) == ("bad-row", "1", "2024-05-06", "a.example")


def test_wget(source, expected, tmp_path):
    packed = zlib.compress((source / "a.html").read_text().encode("utf-16"), wbits=31)

    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            self.send_response(200 if self.path == "/" else 404)
            for header in ["Content-Type text/html", "Content-Encoding gzip", "Transfer-Encoding chunked"]:
                self.send_header(*header.split())
            self.end_headers()
            for chunk in [packed[at : at + 999] for at in range(0, len(packed), 999)] + [b""]:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        run("wget", "--no-proxy", "-r", "--warc-file=a", f"http://127.0.0.1:{server.server_port}/", cwd=tmp_path)
        server.shutdown()
    assert_same(words("--all-text", tmp_path / "a.warc.gz"), expected)
