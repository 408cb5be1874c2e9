import os
import re
import shutil
import subprocess
import sys

import httpx
import pytest

PATIENCE_SECONDS = 90
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


@pytest.fixture(scope="session")
def start_server():
    """Starts `zerosum serve` on a free port, and returns the process and its address."""
    started = []

    def start(*arguments, **environment):
        server = subprocess.Popen(
            [sys.executable, "-m", "zerosum", "serve", "--port", "0", *arguments],
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | environment,
        )
        started.append(server)
        return server, re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]

    yield start
    for server in started:
        with server:
            server.kill()


@pytest.fixture(scope="session")
def address(start_server):
    return start_server("--no-browser")[1]


@pytest.fixture(scope="session")
def client(address):
    limits = httpx.Limits(max_keepalive_connections=0)
    with httpx.Client(
        base_url=address, timeout=PATIENCE_SECONDS, trust_env=False, limits=limits
    ) as client:
        yield client


@pytest.fixture(scope="session")
def post(client):
    """`post("matrix", cells=...)` gives the answer, whose status must be `status`."""

    def send(route, status=200, /, **body):
        response = client.post(f"api/{route}", json=body)
        assert response.status_code == status, response.text
        return response.json()

    return send


@pytest.fixture(scope="module")
def browser():
    named = os.environ.get("ZEROSUM_BROWSER")
    path = next(filter(None, map(shutil.which, [named] if named else _BROWSERS)), None)
    if path is None:
        required = os.environ.get("ZEROSUM_REQUIRE_BROWSER") == "1"
        (pytest.fail if required else pytest.skip)(
            "the study page was not tested in a browser: "
            "put chromium on PATH, or name it in ZEROSUM_BROWSER"
        )
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, address):
    """A new tab. The test fails if its console shows an error, or it asks another host."""
    context = browser.new_context(base_url=address, viewport={"width": 1280, "height": 900})
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    page, faults = context.new_page(), []
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("request", lambda sent: address not in sent.url and faults.append(sent.url))
    yield page
    context.close()
    assert faults == []
