"""`build --render` with a real Chromium, on a React site and on pages that misbehave."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest
from support import FREQDICT, NODE_MODULES, counts, demo_documents, fates, run, running, web_server

TEXT = (
    "Żuraw stoi nad rzeką i nie wie, że już jest zima, a my czytamy o tym tak samo jak o każdej innej rzeczy. "
    "Potem odlatuje na południe, gdzie jest ciepło, i wraca dopiero wtedy, gdy na łąkach nie ma już śniegu. "
    "Tak jest co roku, odkąd tylko pamiętają to najstarsi mieszkańcy naszej wsi."
)


def scripted(script):
    show = f"const show = () => (document.querySelector('p').textContent = {json.dumps(TEXT)});"
    return "text/html", f"<!doctype html><article><p></p></article><script>{show}{script}</script>"


def build(corpus, *arguments, **options):
    command = [FREQDICT, "--corpus", corpus, "build", "--delay", "0", *arguments]
    return subprocess.run(command, check=False, capture_output=True, text=True, timeout=600, **options)


def test_a_react_site_gives_the_words_of_its_articles(tmp_path):
    source, built = Path(__file__).with_name("react_site") / "app.jsx", tmp_path / "dist"
    bundling = ["--bundle", "--splitting", "--format=esm", "--minify", "--jsx=automatic", f"--outdir={built}"]
    run(NODE_MODULES / ".bin/esbuild", source, *bundling, env=os.environ | {"NODE_PATH": str(NODE_MODULES)})
    articles = [page["text"].split("\n") for page in demo_documents() if "kuchnia" in page["url"]][:6]

    def answer(request):
        if request.path == "/api/count":
            return "application/json", str(len(articles))
        if request.path == "/api/article":
            return "application/json", json.dumps(articles[int(request.rfile.read(1))])
        if request.path.endswith(".js"):
            return "text/javascript", (built / request.path[1:]).read_text()
        return "text/html", "<!doctype html><div id=root></div><script type=module src=/app.js></script>"

    def plain(request):
        number = request.path.removeprefix("/artykul/")
        if number.isdigit():
            return "text/html", "<article>" + "".join(f"<p>{text}</p>" for text in articles[int(number)])
        return "text/html", "".join(f"<li><a href=/artykul/{n}>Artykuł</a>" for n in range(len(articles)))

    with running(web_server(answer)) as site, running(web_server(plain)) as twin:
        assert "need JavaScript to show their text: 1. --render" in build(tmp_path / "a", site.url).stderr
        assert build(tmp_path / "a", site.url, "--render").returncode == 0
        assert build(tmp_path / "b", twin.url, "--render").returncode == 0
    assert counts(tmp_path / "a") == counts(tmp_path / "b")
    assert site.asked.count("/app.js") == 1, "scripts are cached"


@pytest.mark.parametrize(
    "script",
    [
        "show(); setInterval(() => fetch('/znowu?' + Math.random()), 20)",
        "show(); setInterval(() => document.body.append(document.createElement('i'), 'a '), 20)",
        "alert('Uwaga'); setTimeout(show, 700)",
        "const request = new XMLHttpRequest(); request.open('GET', '/dane', false); request.send(); show()",
        "const root = document.body.attachShadow({mode: 'open'}); show(); root.append(document.querySelector('p'))",
    ],
    ids=["polls", "changes", "waits", "blocks", "shadow"],
)
def test_a_restless_page_is_read(tmp_path, script):
    with running(web_server(lambda request: scripted(script) if request.path == "/" else None)) as site:
        assert build(tmp_path, site.url, "--render").returncode == 0
    assert counts(tmp_path)["żuraw"] == 1
    assert len(site.asked) < 210


def test_a_page_that_hangs_fails_alone_and_one_that_leaves_is_followed(tmp_path):
    pages = {"/petla": scripted("for (;;);"), "/": scripted("location.href = '/cel'"), "/cel": scripted("show()")}
    with running(web_server(lambda request: pages.get(request.path))) as site:
        build(tmp_path, site.url, f"{site.url}/petla", "--render", "--timeout", "10")
    assert (fates(tmp_path)[f"{site.url}/petla"], fates(tmp_path)[f"{site.url}/cel"]) == ("timeout", "done")


def test_a_page_reaches_nothing_that_the_crawler_may_not(tmp_path):
    with socket.create_server(("127.0.0.2", 0)) as inside, socket.socket(type=socket.SOCK_DGRAM) as datagrams:
        datagrams.bind(inside.getsockname())
        there = "{}:{}".format(*inside.getsockname())
        attempts = [
            f"fetch('http://{there}/')",
            f"new WebSocket('ws://{there}/')",
            f"new Worker(URL.createObjectURL(new Blob([`fetch('http://{there}/')`])))",
            f"navigator.sendBeacon('http://{there}/')",
            f"document.head.innerHTML = '<link rel=preconnect href=http://{there}>'",
            (
                f"const peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:{there}'}}]}});"
                "peer.createDataChannel('a'); peer.setLocalDescription()"
            ),
            "fetch('/tajne')",
            "fetch('/jawne')",
        ]
        script = "".join(f"try {{ {attempt} }} catch {{}}" for attempt in attempts) + "setTimeout(show, 1000)"
        pages = {"/": scripted(script), "/robots.txt": ("text/plain", "User-agent: *\nDisallow: /tajne")}
        # Behind the proxy the site has a public name, and so may not lead to loopback.
        with running(web_server(lambda request: pages.get(request.path.removeprefix("http://a.example")))) as proxy:
            build(tmp_path, "http://a.example/", "--proxy", proxy.url, "--render")
        assert counts(tmp_path)["żuraw"] == 1
        assert [path for path in proxy.asked if "robots" not in path and "tdmrep" not in path] == [
            "http://a.example/",
            "http://a.example/jawne",
        ]
        for listener, receive in [(inside, inside.accept), (datagrams, lambda: datagrams.recv(1))]:
            listener.setblocking(False)
            pytest.raises(BlockingIOError, receive)


@pytest.fixture
def watched_browser(tmp_path):
    """An environment in which each browser that is started notes its process id, and the file of those ids."""
    program, ids = tmp_path / "browser", tmp_path / "ids"
    program.write_text(f'#!/bin/sh\necho $$ >> {ids}\nexec {shutil.which("chromium")} "$@"\n')
    program.chmod(0o755)
    return os.environ | {"CHROME": str(program), "TMPDIR": str(tmp_path)}, ids


@pytest.mark.parametrize(("deaths", "fate"), [(1, "done"), (2, "browser")])
def test_a_browser_that_dies_is_started_again(tmp_path, watched_browser, deaths, fate):
    environment, ids = watched_browser

    def answer(request):
        if request.path == "/dane" and site.asked.count("/dane") <= deaths:
            os.kill(int(ids.read_text().split()[-1]), signal.SIGKILL)
        return scripted("fetch('/dane').then(show)") if request.path == "/" else None

    with running(web_server(answer)) as site:
        build(tmp_path / "c", site.url, "--render", env=environment)
        assert fates(tmp_path / "c") == {f"{site.url}/": fate}
        build(tmp_path / "c", env=environment)
        assert counts(tmp_path / "c")["żuraw"] == 1


def test_the_browser_does_not_outlive_a_killed_build(tmp_path, watched_browser):
    environment, ids = watched_browser

    def answer(request):
        if request.path == "/dane":
            process.kill()
        return scripted("fetch('/dane')") if request.path == "/" else None

    with running(web_server(answer)) as site:
        command = [FREQDICT, "--corpus", tmp_path / "c", "build", site.url, "--render"]
        process = subprocess.Popen(command, env=environment)
        process.wait(300)
    state, deadline = ["ps", "-o", "stat=", "-p", ids.read_text().strip()], time.monotonic() + 60
    while subprocess.run(state, check=False, capture_output=True).stdout[:1] not in (b"", b"Z"):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_with_no_browser_the_message_says_how_to_get_one(tmp_path):
    done = build(tmp_path / "c", "http://127.0.0.1:9/", "--render", "--dry-run", env={"PATH": str(tmp_path)})
    if done.returncode == 0:
        pytest.skip("a browser is installed in one of the usual places")
    assert "apt install chromium" in done.stderr
