"""Drives both forms of the page in Chromium. The single file loads a copy of Pyodide from loopback."""

import json
import re
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import expect

from markov_cli.page.single_file import RUNTIME
from serving import GAME, chromium, served

PYODIDE = Path(__file__).parent / "node_modules" / "pyodide"
LOCAL = r"http://127\.0\.0\.1:|file:|data:|blob:"
expect.set_options(timeout=60_000)


class Host(SimpleHTTPRequestHandler):
    def end_headers(self):
        if self.path.startswith("/open/"):  # to pages of any origin, as Pyodide's own distribution is
            self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    assert json.loads((PYODIDE / "package.json").read_text())["version"] in RUNTIME
    folder = tmp_path_factory.mktemp("page")
    (folder / "race.py").write_text(GAME)
    for name in "open", "pyodide":
        (folder / name).symlink_to(PYODIDE)
    return folder


@pytest.fixture(scope="module")
def host(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def written(folder, name, runtime):
    command = [sys.executable, "-m", "markov_cli", "page", "race.py", "--output", name, "--runtime", runtime]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return (folder / name).as_uri()


@pytest.fixture(scope="module", params=["served", "from a disk"])
def url(request, folder, host):
    if request.param == "served":
        with served("race.py", folder=folder) as server:
            yield server.url
    else:
        yield written(folder, "odds.html", f"{host}open/")


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(viewport={"width": 360, "height": 740}), []
    page.on("pageerror", lambda error: "request failed" in error.message or errors.append(error))
    page.on("request", lambda sent: re.match(LOCAL, sent.url) or errors.append(sent))
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.close()
    assert errors == []


def settled(page):
    expect(page.locator("#answer")).to_have_attribute("aria-busy", "false")
    expect(page.locator("[aria-disabled]")).to_have_count(0)
    return page


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settled(page)


def fractions(page, card):
    return re.findall(r"\d+/\d+", " ".join(page.locator(f"#{card} .exact").all_text_contents()))


def test_the_controls_give_the_commands_odds(page, url, markov):
    def is_like(*arguments):
        odds, length = (markov(task, *arguments, "--format", "json").json for task in ("odds", "length"))
        assert fractions(settled(page), "chances") == [n["exact"] for n in odds["odds"].values() if n["decimal"]]
        assert fractions(page, "length") == [odds["rounds"]["mean"]["exact"]]
        percentiles = page.locator("#length td").all_text_contents()
        assert percentiles == [str(rounds) for rounds in length["rounds"]["percentiles"].values()]
        assert page.locator("#length .bar").count() > 2
        assert page.locator("#left tbody tr").count() > 1

    page.goto(f"{url}#game=war&a=6&b=6")
    tap(page, "Side B: add a d12")
    is_like("war", "6", "6d6+d12")
    page.select_option("#game", "blood")
    page.get_by_role("slider", name="Side A").fill("4")
    page.get_by_text("Rules", exact=True).click()
    tap(page, "cap: one more")
    is_like("blood", "4", "6", "--rule", "cap=1")
    page.select_option("#game", "destiny")
    tap(page, "Side A: remove Q")
    tap(page, "Side A: add J")
    is_like("destiny", "10 K J", "9 8 A")
    while "game=destiny" in page.url:  # quick changes are one step of the history, and slow ones are not
        page.go_back()
    expect(page.locator("#game")).to_have_value("blood")
    is_like("blood", "4", "6", "--rule", "cap=1")
    page.reload()
    is_like("blood", "4", "6", "--rule", "cap=1")


def test_a_balance_table_downloads_and_opens_its_cells_by_keyboard(page, url, markov):
    page.goto(f"{url}#view=balance&game=blood&as=1..3&bs=1..4")
    page.select_option("#show", "mean")
    with settled(page).expect_download() as download:
        tap(page, "Download as CSV")
    command = ["table", "blood", "1..3", "1..4", "--show", "mean"]
    assert download.value.path().read_text() == markov(*command, "--format", "csv").out
    assert page.locator(".heat td").all_text_contents() == re.findall(r"\d+\.\d+", markov(*command, "--digits", 1).out)
    page.locator(".heat a").first.focus()
    for key in "ArrowDown", "ArrowRight", "Enter":
        page.keyboard.press(key)
    expect(page.locator("#chances")).to_contain_text("419/935")
    page.go_back()
    tap(page, "Vary a rule")
    page.select_option("#vary", "cap")
    page.fill("#values", "1..4")
    expect(page.locator(".chart circle")).to_have_count(4)


def test_a_slider_stays_under_the_finger(page, url):
    page.goto(f"{url}#game=war&a=0d4%2B100d6&b=1")
    box = page.get_by_role("slider", name="Side A, d6").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 5, middle := box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, middle, steps=10)
    page.mouse.up()
    assert 45 <= int(page.input_value("#a-d6")) <= 55


def test_a_parent_finds_a_handicap(page, url):
    page.goto(f"{url}#view=balance&game=war&as=1..5&bs=1..5")
    tap(page, "Find a fair game")
    # A's chance is its share of the dice.
    assert page.locator("#rows a").all_text_contents() == ["3d6 v 2d6", "4d6 v 3d6", "5d6 v 3d6"]


def test_a_battle_is_followed_and_undone(page, url, markov):
    page.goto(f"{url}#view=table&game=destiny&a=8+5+K&b=9+Q+A")
    for name in "Start", "A", "7", "9", "Undo", "8":
        tap(settled(page), name)
    advice = markov("advise", "destiny", "8 5 K", "9 Q A", "--scores", "15:17").out
    assert sorted(page.locator(".worth b").all_text_contents()) == sorted(re.findall(r"[\d.]+%", advice))
    page.locator(".best", has_text="spend the King").press("Enter")
    expect(page.locator("#prompt h3")).to_have_text("A rolls 2d6")
    settled(page).keyboard.press("Enter")  # the focus has stayed among the answers
    expect(page.locator("#history li")).to_have_count(5)
    for name in "2", "18":
        tap(settled(page), name)
    expect(page.locator("#prompt h3")).to_have_text("B has won.")
    page.goto(f"{url}#view=table&game=war&a=2d4%2B2d6%2Bd12&b=2d4%2Bd6%2Bd12&moves=")
    best = re.search(r"Best for A: (.*)\.", markov("advise", "war", "2d4+2d6+d12", "2d4+d6+d12").out)[1]
    expect(page.locator(".best .move")).to_have_text(best)


def test_a_games_words_stay_text_and_trouble_passes(page, url):
    page.goto(url)
    expect(page.locator("#chances")).to_contain_text("<i>lost</i>")
    expect(page.locator("#controls")).to_contain_text("Roll <b>high</b> to win.</script>")
    assert page.evaluate("window.broken") is None
    page.fill("[id='rule.needed']", "many")
    expect(page.locator("#message")).to_contain_text("Cannot read 'many' as needed")
    page.fill("[id='rule.needed']", "6")
    for trouble, sign, words in (
        ("slow", "#status", "Working"),
        ("dies", "#message", re.compile("ended early|out of room")),
    ):
        page.select_option("[id='rule.trouble']", trouble)
        expect(page.locator(sign)).to_contain_text(words)
        page.select_option("[id='rule.trouble']", "none")
        assert fractions(settled(page), "chances") == ["1/6", "5/6"]
        expect(page.locator("#message")).to_be_empty()


def test_saving_a_file_updates_the_page(page, tmp_path):
    (file := tmp_path / "race.py").write_text(GAME)
    with served("race.py", folder=tmp_path) as server:
        page.goto(server.url)
        expect(page.locator("#chances")).to_contain_text("1/3")
        file.write_text(GAME.replace("return 0", "return 0 +"))
        expect(page.locator("#message")).to_contain_text("race.py, line 17: SyntaxError")
        file.write_text(GAME.replace("roll(6)", "roll(six)"))
        expect(page.locator("#message")).to_contain_text("race.py, line 25, in state '0': NameError")
        (helper := tmp_path / "helper.py").write_text("six = 7")
        file.write_text("from helper import six\n" + GAME.replace("roll(6)", "roll(six)"))
        expect(page.locator("#chances")).to_contain_text("3/7")
        helper.write_text("while True: pass")
        expect(page.locator("#status")).to_contain_text("Working")
        helper.write_text("six = 11")
        expect(page.locator("#chances")).to_contain_text("7/11")
    server.process.wait()
    page.get_by_role("button", name="needed: one more").click()
    expect(page.locator("#message")).to_contain_text("does not answer")


def test_the_single_file_works_from_a_static_host(page, folder, host):
    written(folder, "hosted.html", "pyodide/pyodide.js")
    page.goto(f"{host}hosted.html#game=war&a=4d4%2B4d6%2B4d8&b=4d4%2B4d6%2B4d8&rule.pick=random")
    expect(page.locator("#message")).to_contain_text("needs the installed markov command")
    page.select_option("#game", "blood")
    expect(page.locator("#chances")).to_contain_text("49.82%")


@pytest.mark.parametrize("missing", ["pyodide.mjs", "pyodide.asm.wasm", "python_stdlib.zip"])
def test_with_no_runtime_the_first_answer_stands_and_the_page_says_so(page, folder, host, missing):
    (copy := folder / f"without-{missing}").mkdir()
    for file in PYODIDE.iterdir():
        if file.name != missing:
            (copy / file.name).symlink_to(file)
    written(folder, f"{missing}.html", copy.name)
    page.goto(f"{host}{missing}.html")
    expect(page.locator("#message")).to_contain_text("Python could not be loaded from")
    assert fractions(page, "chances") == ["1/3", "2/3"]
    tap(page, "needed: one more")
    expect(page.locator("#message")).to_contain_text("Python could not be loaded from")
    expect(page.locator("#chances")).to_have_count(0)


@pytest.fixture(scope="module")
def plain():
    with served() as server:
        yield server.url


def test_a_control_shows_the_value_in_use(page, plain):
    page.goto(f"{plain}#game=blood&a=3&b=2&rule.sixth=blank")
    expect(page.locator("#chances")).to_contain_text("88.88%")
    page.get_by_label("faces: by side").check()
    expect(settled(page).locator("[id='rule.faces-b']")).to_have_value("1:2:1:2")
    expect(page.locator("#chances")).to_contain_text("88.88%")
    page.fill("[id='rule.faces-b']", "1:2:2:1")
    expect(page.locator("[id='rule.sixth']")).to_have_value("other")
    page.fill("[id='rule.faces-a']", "1:2:2:1")
    expect(page.locator("[id='rule.sixth']")).to_have_value("rune")
    expect(page.get_by_text("Rules", exact=True)).to_be_visible()


def test_a_rule_that_is_set_by_side_can_be_varied_and_the_rows_name_their_sides(page, plain):
    page.goto(f"{plain}#view=balance&game=blood&mode=setting&vary=cap&values=1,2&a=1..2&b=2&rule.cap-a=3&rule.cap-b=1")
    assert settled(page).locator("#rows a").all_text_contents() == ["1 v 2, 1", "2 v 2, 1", "1 v 2, 2", "2 v 2, 2"]
    assert "score" not in page.locator("#show").inner_text().lower()


def test_every_tab_follows_a_data_file_and_a_module_in_a_subfolder(browser, tmp_path):
    (tmp_path / "parts").mkdir()
    (module := tmp_path / "parts/die.py").write_text("sides = 6")
    (data := tmp_path / "more.txt").write_text("0")
    text = GAME.replace("roll(6)", "roll(sides + more)")
    (tmp_path / "race.py").write_text(f"from parts.die import sides\nmore = int(open('more.txt').read())\n{text}")
    with served("race.py", folder=tmp_path) as server, browser.new_context() as context:
        tabs = [context.new_page() for _ in range(3)]
        for tab in tabs:
            tab.goto(server.url)
        for file, text, chance in (data, "0", "1/3"), (module, "sides = 7", "3/7"), (data, "4", "7/11"):
            file.write_text(text)
            for tab in tabs:
                expect(tab.locator("#chances")).to_contain_text(chance)
                expect(tab.locator("#message")).to_be_empty()


def test_the_download_is_the_table_that_is_shown(page, plain):
    page.goto(f"{plain}#view=balance&game=war&mode=find&as=1..2&bs=9")
    with settled(page).expect_download() as download:
        tap(page, "Download as CSV")
    assert len(download.value.path().read_text().splitlines()) == 1 + page.locator("#rows a").count() > 1
    page.route("**/ask", lambda _: None)
    page.fill("#bs", "3")
    expect(page.get_by_role("button", name="Download as CSV")).to_be_disabled()


@pytest.mark.parametrize(
    ("address", "button", "box", "value"),
    [
        ("game=destiny&a=T9K", "Side A: add Q", "#a", "10 9 K Q"),
        ("game=destiny&a=ten+king", "Side A: add Q", "#a", "ten king Q"),
        ("game=war&a=1,000", "Side A: add a d6", "#a", "1001d6"),
        (
            "view=balance&mode=find&minutes=7.5",
            "19 games in 20 should end within (minutes): one more",
            "#minutes",
            "8.5",
        ),
        ("view=balance&mode=find&chance=0.6", "The child should win about (%): one more", "#chance", "61"),
        ("view=balance&mode=find&chance=60%25", "The child should win about (%): one less", "#chance", "59"),
    ],
)
def test_a_button_keeps_what_was_typed(page, plain, address, button, box, value):
    page.goto(f"{plain}#{address}")
    expect(settled(page).locator("#message")).to_be_empty()
    tap(page, button)
    assert page.input_value(box) == value


def test_typing_is_one_step_for_back(page, plain):
    page.goto(f"{plain}#game=war&a=2&b=3")
    settled(page).locator("#a").press_sequentially("11", delay=800)
    page.go_back()
    expect(page.locator("#a")).to_have_value("2")


def test_at_the_table_a_double_tap_counts_once_undo_stays_and_a_lost_request_is_tried_again(page, plain):
    page.goto(f"{plain}#view=table&game=destiny&a=8+5&b=9+4")
    expect(settled(page).get_by_role("button", name="Side A: add x")).to_have_count(0)
    tap(page, "Start")
    undo = page.get_by_role("button", name="Undo").bounding_box()
    page.get_by_role("button", name="7", exact=True).dblclick(delay=90)
    expect(settled(page).locator("#history li")).to_have_count(1)
    assert page.get_by_role("button", name="Undo").bounding_box() == undo
    page.route("**/ask", lambda route: route.abort(), times=2)
    page.get_by_role("button", name="9", exact=True).click()
    expect(page.locator("#message")).to_contain_text("keeps trying")
    expect(page.locator("#standing")).to_be_visible()
    expect(page.locator("#history li")).to_have_count(2)
    expect(page.locator("#message")).to_be_empty()


def test_in_dice_war_the_advice_stays_in_sight_with_both_chances(page, plain):
    page.goto(f"{plain}#view=table&game=war&a=6d4%2B6d12&b=9d6")
    tap(settled(page), "Start")
    for turn in range(7):
        page.locator("#answers button").nth(turn % 4 // 3).click()
        expect(settled(page).locator("#standing")).to_contain_text("B wins")
    assert page.evaluate("scrollY") == 0


def test_the_odds_stay_in_sight_at_a_desk_and_a_heat_map_says_that_it_goes_on(page, plain):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(f"{plain}#game=destiny&rule.king=off")
    settled(page).get_by_role("button", name="Back to the usual rules").click()
    expect(page.locator("#chances")).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{plain}#view=balance&game=war")
    expect(page.get_by_text("More to the right")).to_be_visible()


def test_a_refusal_speaks_of_no_option(page, plain):
    page.goto(f"{plain}#game=blood&a=900&b=900")
    expect(page.locator("#message")).to_contain_text("Try a smaller case.")
    assert not re.search("--|`", page.inner_text("#message"))


def test_a_runtime_that_hangs_is_told_of(page, folder, host):
    written(folder, "hangs.html", "pyodide")
    page.clock.install()
    page.context.route("**/pyodide.mjs", lambda _: None)
    page.goto(f"{host}hangs.html")
    page.clock.fast_forward(21_000)
    expect(page.locator("#message")).to_contain_text("has not yet come")
