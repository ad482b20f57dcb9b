"""The server lets nobody in, and the single file gives nothing away. Every request goes to our own server."""

import base64
import http.client
import io
import json
import re
import socket
import time
import zipfile
from urllib.parse import urlsplit

import pytest

from markov_cli.page.server import MOST_AT_ONCE, MOST_BYTES
from serving import GAME, served

JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "race.py").write_text(GAME)
    with served("race.py", folder=folder) as server:
        assert urlsplit(server.url).hostname == "127.0.0.1"
        yield urlsplit(server.url).port


def send(port, path="/ask", body=None, headers=JSON):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("GET" if body is None else "POST", path, body, headers)
    return connection


def status(*request, **more):
    return send(*request, **more).getresponse().status


def first_message(port, **question):
    lines = map(json.loads, send(port, body=json.dumps(question)).getresponse())
    return next(line for line in lines if "progress" not in line)


def test_other_names_and_origins_are_refused(port):
    for host in f"localhost:{port}", f"127.0.0.1:{port}":
        assert status(port, "/", headers={"Host": host, "Origin": f"http://{host}"}) == 200
    for headers in [
        {"Host": f"other.example:{port}"},
        {"Host": f"localhost.other.example:{port}"},
        {"Host": f"192.0.2.1:{port}"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
    ]:
        assert status(port, "/", headers=headers) == status(port, body="{}", headers=JSON | headers) == 403
    assert status(port, body="{}", headers={"Content-Type": "text/plain"}) == 415


def test_it_serves_no_files(port):
    assert [status(port, path) for path in ("/race.py", "/web/app.js", "/../race.py")] == [404] * 3


@pytest.mark.parametrize("body", ["", "[]", '{"a": 1}', "[" * 9999, b"\xff", json.dumps({"a": "1" * MOST_BYTES})])
def test_what_is_no_question_is_refused(port, body):
    assert status(port, body=body) == 400


@pytest.mark.slow
def test_questions_are_bounded_in_number_and_end_with_their_connections(port):
    slow, deadline = [], time.monotonic() + 60
    while status(port, body="{}") != 429:
        assert len(slow) < 10 * MOST_AT_ONCE
        slow.append(send(port, body=json.dumps({"game": "race.py", "rule.trouble": "slow"})))
    for connection in slow:
        connection.close()
    while status(port, body="{}") != 200:
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_dead_worker_is_a_message_and_the_next_question_works(port):
    assert "ended early" in first_message(port, game="race.py", **{"rule.trouble": "dies"})["error"]
    assert first_message(port, game="race.py")["odds"][0]["chance"]["exact"] == "1/3"


def test_bad_options_get_a_message(markov, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Try another --port" in markov("page", "--no-open", "--port", taken.getsockname()[1]).err
    (tmp_path / "broken.py").write_text("class Broken(:\n")
    for arguments, said in [
        (["missing.py"], "is no game's file"),
        (["--runtime", "pyodide/"], "--output"),
        (["--output", tmp_path / "odds.html", "--port", "1"], "serves nothing"),
        (["--output", tmp_path / "odds.html", "--runtime", "file:///pyodide"], "http or https"),
        ([tmp_path / "broken.py", "--output", tmp_path / "odds.html"], "broken.py, line 1"),
    ]:
        ran = markov("page", *arguments)
        assert (ran.status, said in ran.err) == (2, True)
    assert not (tmp_path / "odds.html").exists()


def test_the_single_file_holds_the_games_and_no_path(markov, tmp_path):
    (tmp_path / "race_helper.py").write_text("SIDES = 6\n")
    (tmp_path / "private.py").write_text("SECRET = 1\n")
    (tmp_path / "race.py").write_text("import race_helper\n" + GAME)
    assert markov("page", tmp_path / "race.py", "--output", tmp_path / "odds.html").status == 0
    text = (tmp_path / "odds.html").read_text(encoding="utf-8")
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', text)[1])
    archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(data["browser"]["library"])))
    assert [name for name in archive.namelist() if "games/r" in name[:7]] == ["games/race.py", "games/race_helper.py"]
    assert not any(name.endswith(("private.py", ".pyc")) for name in archive.namelist())
    assert tmp_path.name not in text + "".join(archive.read(name).decode() for name in archive.namelist())
    assert data["first"]["answer"]["odds"][0]["chance"]["exact"] == "1/3"


@pytest.mark.parametrize(
    ("sides", "words"),
    [
        ("from parts.die import sides", "parts/die.py"),
        ("import pathlib; sides = int((pathlib.Path(__file__).parent / 'sides.txt').read_text())", "sides.txt"),
        ("sides = 6\n        if self.needed > 99: import rare", "rare.py"),
        ("import numpy; sides = 6", "numpy is not in the browser's Python"),
        ("sides = int(open('{folder}/sides.txt').read())", "by a path that its readers will not have"),
        ("sides = six", "the game fails"),
    ],
)
@pytest.mark.slow
def test_the_single_file_holds_what_the_game_loads_or_is_refused(markov, tmp_path, sides, words):
    (tmp_path / "parts").mkdir()
    for name, text in ("parts/die.py", "sides = 6"), ("sides.txt", "6"), ("rare.py", ""):
        (tmp_path / name).write_text(text)
    text = GAME.replace('print("a game may print")', sides.format(folder=tmp_path)).replace("roll(6)", "roll(sides)")
    (tmp_path / "race.py").write_text(text)
    ran = markov("page", tmp_path / "race.py", "--output", tmp_path / "odds.html")
    assert words in " ".join((ran.out + ran.err).split())
    assert (tmp_path / "odds.html").exists() == ("." in words) == (ran.status == 0)
