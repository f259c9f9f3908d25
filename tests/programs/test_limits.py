"""Each stated limit of a file, a crawl or a query, under caps on memory and on the processor's time."""

import bz2
import contextlib
import gzip
import http.server
import io
import json
import resource
import subprocess
import threading
import zipfile
import zlib

import pytest
from support import FREQDICT, ROOT, rows, run

MB = 1 << 20
MEMORY = 2048 * MB
# The debug build is some twenty times slower than the release build.
SECONDS = 120
TEXT = "Stary most na rzece będzie zamknięty od maja, bo już się sypie."


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    command = [FREQDICT, *arguments]
    return subprocess.run(command, check=False, capture_output=True, text=True, timeout=600, preexec_fn=cap)


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in members.items():
            with archive.open(name, "w") as member:
                member.writelines(pieces)
    return file.getvalue()


def deflated(megabytes):
    packer = zlib.compressobj(1)
    return b"".join(packer.compress(b" " * MB) for _ in range(megabytes)) + packer.flush()


def nested(levels):
    return gzip.compress(nested(levels - 1)) if levels else TEXT.encode()


def warc(body):
    block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Encoding: gzip\r\n\r\n" + body
    head = f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://a.example/\r\nContent-Length: {len(block)}"
    return head.encode() + b"\r\n\r\n" + block


def wiki(text):
    return b"<mediawiki><page><title>A</title><text>" + text + b"</text></page></mediawiki>"


# A file's name, its bytes, and the reason and the particulars of its refusal.
FILES = [
    ("a.html", lambda: b"a" * (32 * MB + 1), "too-large", "32 MB"),
    ("a.md", lambda: b"a" * (32 * MB + 1), "too-large", "32 MB"),
    ("a.srt", lambda: b"a" * (32 * MB + 1), "too-large", "32 MB"),
    ("a.warc", lambda: warc(gzip.compress(b" " * 64 * MB, 1) * 100), "too-large", "32 MB"),
    ("elements.html", lambda: b"<br>" * 2_000_000, "too-complex", "elements"),
    ("a.xml", lambda: b"<a>" * 1_000_000, "too-complex", "512"),
    ("a.rtf", lambda: b"{\\rtf1" + b"{" * 1_000_000, "too-complex", "512"),
    ("a.txt", lambda: b"a" * (256 * MB + 1), "too-large", "256 MB"),
    ("lines.txt", lambda: b"Tak.\n" * 4_100_000, "too-large", "paragraphs"),
    ("a.jsonl", lambda: b"a" * 257 * MB, "too-large", "256 MB"),
    ("a.csv", lambda: b'text\n"' + b"a" * 257 * MB, "too-large", "256 MB"),
    ("text.xml", lambda: b"<a>" + b"a" * 257 * MB, "too-large", "256 MB"),
    ("a.docx", lambda: zipped({"word/document.xml": [b" " * MB] * 1025, "b": [deflated(9) * 300]}), "too-large", ""),
    ("a.pdf", lambda: b"%PDF-1.4\nstream\n" + deflated(513), "too-large", "512 MB"),
    ("long.xml", lambda: wiki(b"a" * 5 * MB), "too-large", "4 MB"),
    ("deep.xml", lambda: wiki(b"{{" * 100_000), "too-complex", "2000"),
    ("a.jsonl.bz2", lambda: bz2.compress((b" " * 999 + b"\n") * 10_000) * 10_000, "too-large", "200 times"),
    ("a.gz", lambda: nested(7), "too-complex", "6 levels"),
    ("a.zip.gz", lambda: gzip.compress(b"PK\3\4" + b" " * 257 * MB, 0), "too-large", "unpack it first"),
]


@pytest.mark.parametrize("name, content, reason, detail", FILES, ids=[file[0] for file in FILES])
def test_a_file_over_a_limit_is_refused(tmp_path, name, content, reason, detail):
    (tmp_path / name).write_bytes(content())
    done = capped("extract", tmp_path / name, "--format", "jsonl")
    (tmp_path / name).unlink()
    [row] = map(json.loads, done.stdout.splitlines())
    assert row["reason"] == reason and detail in row["detail"], row


@pytest.mark.parametrize("markup", ["<div>", "<b><a href=a>"], ids=["nesting", "links"])
def test_a_page_over_a_soft_limit_keeps_its_text(tmp_path, markup):
    (tmp_path / "a.html").write_text(f"<p>{TEXT}</p>" + markup * 100_000)
    assert json.loads(capped("extract", tmp_path / "a.html", "--format", "jsonl").stdout)["text"] == TEXT


def test_a_query_or_a_list_over_a_limit_is_refused(tmp_path):
    run(FREQDICT, "build", ROOT / "demo", "--corpus", tmp_path)
    (tmp_path / "list.csv.gz").write_bytes(gzip.compress(b"dom,1\n" * 10 * MB, 1) * 200)
    for arguments, limit in [
        (["search", "dom " * 101], "100"),
        (["kwic", "dom " * 101], "100"),
        (["search", "a" * 100_000], "10000"),
        (["search", "(" * 4000 + "dom"], "20"),
        (["compare", tmp_path / "list.csv.gz", "--no-report"], "1 GB"),
    ]:
        done = capped(*arguments, "--corpus", tmp_path)
        assert done.returncode in [1, 2] and limit in done.stderr, done.stderr[:500]


def test_a_crawl_refuses_what_would_unpack_to_gigabytes(tmp_path):
    bomb = gzip.compress(b" " * 64 * MB)
    answers = {
        "/": ("text/html", f"<a href=page>a</a> <a href=map.xml>b</a> <a href=map.xml.gz>c</a><p>{TEXT}".encode()),
        "/robots.txt": ("text/plain", deflated(1024)),
        "/page": ("text/html", deflated(1024)),
        "/map.xml": ("application/xml", deflated(1024)),
        "/map.xml.gz": ("application/gzip", bomb * 100),
    }

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            kind, body = answers.get(self.path, ("text/plain", b""))
            self.send_response(200)
            self.send_header("Content-Type", kind)
            if self.path in ["/robots.txt", "/page", "/map.xml"]:
                self.send_header("Content-Encoding", "deflate")
            self.end_headers()
            with contextlib.suppress(ConnectionError):
                self.wfile.write(body)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        done = capped("build", f"http://127.0.0.1:{server.server_port}/", "--delay", "0", "--corpus", tmp_path)
        server.shutdown()
    assert done.returncode == 0, done.stderr
    refused = {row["url"].split("/")[-1]: row["detail"] for row in rows("urls", "--corpus", tmp_path) if row["reason"]}
    assert refused == {"page": "over 32 MB", "map.xml": "over 50 MB", "map.xml.gz": "over 50 MB"}
