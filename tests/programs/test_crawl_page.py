"""Steering a crawl from Chromium, across restarts of the server, whose clock libfaketime sets."""

import socket
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import demo_documents, figure, running, serving, web_server


@pytest.fixture
def address():
    """Each test starts servers of its own, on ports that are not known yet."""
    return "http://127.0.0.1:"


@pytest.fixture(scope="module")
def texts():
    return [document["text"] for document in demo_documents()[:8]]


@pytest.fixture
def site(texts):
    """A chain of eight pages. Its `status` replaces that of every page."""

    def answer(request):
        if not request.path[1:].isdigit():
            return None
        if server.status != 200:
            return server.status
        number = int(request.path[1:])
        return "text/html", f"<article><p>{texts[number]}</article><a href=/{min(number + 1, 7)}>dalej</a>"

    with running(web_server(answer)) as server:
        server.status = 200
        yield server


def pages_asked(site):
    return [path for path in site.asked if path[1:].isdigit()]


def start(page, server, starts, button="Start", **fields):
    page.goto(server + "/crawl")
    page.get_by_label("Start pages").fill(starts)
    for name, value in {"delay": "0", **fields}.items():
        page.locator(f"#start [name={name}]").fill(value)
    page.get_by_role("button", name=button, exact=True).dblclick()


def test_a_bad_start_address_is_named_with_its_reason(open_page, tmp_path):
    page = open_page("pl")
    with serving(tmp_path / "corpus") as server, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        dead = f"http://127.0.0.1:{closed.getsockname()[1]}/"
        page.goto(server + "/crawl")
        page.locator("[name=starts]").fill(dead)
        page.locator("#start [name=delay]").fill("0")
        page.locator("#start [name=max_pages]").fill("2 000")
        page.get_by_role("button", name="Rozpocznij").click()
        expect(page.get_by_role("alert")).to_contain_text(dead)
        expect(page.get_by_role("alert")).to_contain_text("połączenie")
        assert "os error" not in page.content()


def test_limits_outlive_the_server_and_a_blank_clears_them(page, site, tmp_path):
    with serving(tmp_path / "corpus") as server:
        start(page, server, site.url + "/0", max_pages="2", depth="3")
        expect(page.locator(".phase")).to_have_text("Finished at its limit")
        expect(page.get_by_role("alert")).to_have_count(0)
    with serving(tmp_path / "corpus") as server:
        page.goto(server + "/crawl")
        expect(page.locator(".phase")).to_have_text("Finished at its limit")
        expect(page.locator("#start [name=max_pages]")).to_have_value("2")
        expect(page.get_by_label("Depth of links")).to_have_value("3")
        start(page, server, site.url + "/7?typed", button="Go on with the queue", max_pages="", depth="")
        expect(page.locator(".phase")).to_have_text("Finished")
        assert pages_asked(site) == [f"/{number}" for number in range(8)]
        assert "/7?typed" in site.asked
        page.goto(server + "/urls")
        page.get_by_role("searchbox").fill("typed")
        page.keyboard.press("Enter")
        expect(page.locator(".addresses > li")).to_have_count(1)


@pytest.mark.parametrize(("status", "phase", "card"), [(304, "Finished", "Unchanged"), (403, "Failed", "Failures")])
def test_a_refresh_tells_what_the_site_answered(page, site, tmp_path, status, phase, card):
    with serving(tmp_path / "corpus") as server:
        start(page, server, site.url + "/5")
        expect(page.locator(".phase")).to_have_text("Finished")
        site.status = status
        page.get_by_role("button", name="Refresh now").click()
        expect(figure(page, card)).to_have_text("3")
        expect(page.locator(".phase")).to_have_text(phase)


def test_a_schedule_outlives_the_server_and_keeps_to_its_budget(page, site, tmp_path):
    clock = tmp_path / "clock"
    faked = {
        "LD_PRELOAD": str(next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))),
        "FAKETIME_TIMESTAMP_FILE": str(clock),
        "FAKETIME_NO_CACHE": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
    }
    with serving(tmp_path / "corpus") as server:
        start(page, server, site.url + "/0")
        expect(page.locator(".phase")).to_have_text("Finished")
        page.get_by_label("Visit the pages again").select_option(label="every day")
        page.get_by_label("Most pages each time").fill("3")
        page.get_by_role("button", name="Set", exact=True).click()
        expect(page.locator("#refresh")).to_contain_text("Next in 23:59")
    site.asked.clear()
    clock.write_text("+23h")
    with serving(tmp_path / "corpus", **faked) as server:
        page.goto(server + "/crawl")
        expect(page.locator("#refresh")).to_contain_text("Next in 0:59")
        assert site.asked == []
        clock.write_text("+25h")
        for _ in range(400):
            if site.asked:
                break
            time.sleep(0.1)
        page.reload()
        expect(page.locator(".phase")).to_contain_text("Finished")
        expect(page.locator("#refresh")).to_contain_text("Next in 23:59")
        assert len(pages_asked(site)) == 3
