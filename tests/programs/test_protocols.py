"""HTTPS with a certificate authority of the test's own, names and subdomains, and FTP against pyftpdlib."""

import datetime
import gzip
import os
import select
import socket
import socketserver
import ssl
import subprocess
import sys

import pytest
import trustme
from support import FREQDICT, counts, demo_documents, fates, rows, run, running, web_server


@pytest.fixture(scope="module")
def texts():
    return [page["text"] for page in demo_documents() if "kurier" in page["url"] and "index" not in page["url"]]


def tunnel_to(port):
    """A proxy that takes every name to one port on loopback."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            if not self.request.recv(4096).startswith(b"CONNECT"):
                return
            with socket.create_connection(("127.0.0.1", port)) as server:
                self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                ends = {self.request: server, server: self.request}
                while (ready := select.select(list(ends), [], [], 30)[0]) and (data := ready[0].recv(65536)):
                    ends[ready[0]].sendall(data)

    return socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)


@pytest.fixture
def secure(tmp_path, texts):
    """A server with a certificate for each name, and an environment that trusts their authority."""
    authority, long_ago = trustme.CA(), datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC)
    good = authority.issue_cert("gazeta.example", "*.gazeta.example", "localhost")
    certificates = {
        "stary.example": authority.issue_cert("stary.example", not_after=long_ago),
        "obcy.example": trustme.CA().issue_cert("obcy.example"),
    }

    def context_of(certificate):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        certificate.configure_cert(context)
        return context

    def answer(request):
        names = ["gazeta.example", "www.gazeta.example", "sport.gazeta.example", "localhost"]
        links = "".join(
            f"<a href=https://{name}/>dalej</a>" for name in names[:3] if "local" not in request.headers["Host"]
        )
        text = texts[names.index(request.headers["Host"].split(":")[0])].replace("\n", "<p>")
        return ("text/html", f"<nav>{links}</nav><article><p>{text}") if request.path == "/" else None

    server, context = web_server(answer), context_of(good)
    context.sni_callback = lambda stream, name, _: setattr(stream, "context", context_of(certificates.get(name, good)))
    server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
    server.handle_error = lambda *_: None
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with running(server):
        yield server, os.environ | {"SSL_CERT_FILE": str(tmp_path / "ca.pem")}


def test_only_a_valid_certificate_is_taken_and_subdomains_are_one_source(tmp_path, secure):
    server, environment = secure
    starts = [f"https://{name}.example/" for name in ["www.gazeta", "stary", "obcy", "inny"]]
    with running(tunnel_to(server.server_port)) as proxy:
        way = ["--proxy", f"http://127.0.0.1:{proxy.server_address[1]}", "--delay", 0]
        run(FREQDICT, "--corpus", tmp_path / "c", "build", *starts, *way, env=environment)
    found = {row["url"]: row for row in rows("--corpus", tmp_path / "c", "urls")}
    assert [row["source"] for row in found.values() if row["state"] == "done"] == ["gazeta.example"] * 3
    for start, detail in zip(starts[1:], ["expired", "UnknownIssuer", "not valid for name"], strict=True):
        assert (found[start]["reason"], detail in found[start]["detail"]) == ("tls", True), found[start]


def test_a_name_is_resolved_by_the_system(tmp_path, secure):
    server, environment = secure
    start = f"https://localhost:{server.server_port}/"
    run(FREQDICT, "--corpus", tmp_path / "c", "build", start, "--delay", 0, env=environment)
    assert fates(tmp_path / "c") == {start: "done"}


@pytest.fixture
def ftp(tmp_path, texts):
    """The address of a server, and the folder that it serves as `pub`."""
    folder = tmp_path / "root/pub"
    (folder / "stare teksty/głębiej").mkdir(parents=True)
    (folder / "żółw.txt").write_text(texts[0])
    (folder / "stare teksty/a.txt").write_bytes(texts[1].encode("cp1250"))
    (folder / "stare teksty/głębiej/b.txt.gz").write_bytes(gzip.compress(texts[2].encode()))
    (folder / "zdjęcie.jpg").write_bytes(b"\xff\xd8\xff")
    (folder / ".ukryty.txt").write_text(texts[3])
    # The server names another host for its transfers, which must not be believed.
    command = [sys.executable, "-m", "pyftpdlib", "-i", "127.0.0.1", "-p", "0", "-n", "127.0.0.9", "-d", folder.parent]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        line = next(line for line in server.stderr if "starting FTP server on" in line)
        yield "ftp://" + line.split(" on ")[1].split(",")[0], folder
        server.kill()


def test_an_ftp_folder_is_read_as_it_is_on_disk(tmp_path, ftp, texts):
    address, folder = ftp
    for _ in range(2):
        run(FREQDICT, "--corpus", tmp_path / "far", "build", f"{address}/pub", "--delay", 0)
        run(FREQDICT, "--corpus", tmp_path / "near", "build", folder)
        assert counts(tmp_path / "far") == counts(tmp_path / "near")
        (folder / "żółw.txt").write_text(texts[4])
    far, near = (
        [(row["state"], row["source"]) for row in rows("--corpus", tmp_path / c, "urls")] for c in ["far", "near"]
    )
    assert far == near and len(far) == 4
    assert [row["lang"] for row in rows("extract", f"{address}/pub/żółw.txt")] == ["pl"]


def test_a_wrong_ftp_address_is_named(tmp_path, ftp):
    for wrong, reason in [(f"{ftp[0]}/brak", "550"), (ftp[0].replace("//", "//jan:haslo@"), "user name")]:
        done = subprocess.run([FREQDICT, "--corpus", tmp_path, "build", wrong], check=False, capture_output=True)
        assert done.returncode != 0 and reason.encode() in done.stderr and b"haslo" not in done.stderr
