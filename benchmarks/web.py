"""The study page: an edit to a 5×5 game, beside the server's emptiest route."""

import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from fractions import Fraction
from http.client import HTTPConnection
from urllib.parse import urlsplit

import numpy as np

from benchmarks.harness import Row, Timing, check, versus

_JSON = {"Content-Type": "application/json"}
_RUN = 50


@contextmanager
def _server() -> Iterator[str]:
    command = [sys.executable, "-m", "zerosum", "serve", "--no-browser", "--port", "0"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **streams) as server:
        try:
            yield urlsplit(server.stdout.readline().split()[-1]).netloc
        finally:
            server.terminate()


def _timed(connection: HTTPConnection, route: str, body: object = None) -> Timing:
    data = body and json.dumps(body).encode()
    start = time.perf_counter()
    connection.request("POST" if data else "GET", f"/api/{route}", data, _JSON if data else {})
    text = connection.getresponse().read()
    return Timing(time.perf_counter() - start, json.loads(text))


def _edits(count: int) -> Iterator[list[list[int]]]:
    """Each game differs from the last in one cell, so no answer can be a repeat."""
    dice = random.Random(0)
    cells = [[dice.randint(-9, 9) for _ in range(5)] for _ in range(5)]
    for _ in range(count):
        row, column = dice.randrange(5), dice.randrange(5)
        cells[row][column] = dice.choice([n for n in range(-9, 10) if n != cells[row][column]])
        yield cells


def _medians(host: str, count: int) -> tuple[Timing, Timing]:
    """Of an edit and of the empty route, in alternating runs on one connection."""
    edits, empties = [], []
    with closing(HTTPConnection(host)) as connection:
        for cells in _edits(count):
            edit = _timed(connection, "matrix", {"cells": [[*map(str, row)] for row in cells]})
            row, column = ([*map(Fraction, edit.result[side])] for side in ("row", "column"))
            payoffs, value = np.array(cells, dtype=object), Fraction(edit.result["value"])
            check(min(row @ payoffs) == value == max(payoffs @ column), f"the game {cells}")
            edits.append(edit.seconds)
            if len(edits) % _RUN == 0:
                empties += [_timed(connection, "version").seconds for _ in range(_RUN)]
    return Timing(statistics.median(edits)), Timing(statistics.median(empties))


def run(quick: bool) -> Iterator[Row]:
    count = 400 if quick else 4000
    with _server() as host:
        edit, empty = _medians(host, count)
        yield versus("An edit to a 5×5 game (median)", edit, "the emptiest route", empty, 1 / 5)
        with closing(HTTPConnection(host)) as searching:
            turn = {"game": "connect-four", "ask": "values", "time_limit": 30}
            searching.request("POST", "/api/play", json.dumps(turn), _JSON)
            beside, _ = _medians(host, count // 2)
        yield versus("The same, during a Connect Four search", beside, "with no search", edit)
