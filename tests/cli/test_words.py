"""Questions as players type them, and what Tab offers."""

import os
import shlex
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("odds war 6 6+d12", "odds war 6 6d6+d12"),
        ("odds war 6 vs 6d6+d12", "odds war 6 6d6+d12"),
        ("odds war '6 VS. 6d6 + d12'", "odds war 6 6d6+d12"),
        ("odds dice war 6 6", "odds war 6 6"),
        ("ODDS --digits 3 Blood Dice --exact 2 v 3", "odds blood 2 3 --digits 3 --exact"),
        ("odds dice of destiny 10 Q K against 9 8 A", "odds destiny 10QK 98A"),
        ("table dice war 1..2+d12 versus same", "table war 1..2d6+d12 same"),
        ("need blood dice against 2", "need blood 2"),
        ("reign 7 8 vs 9 vs 2 3 vs 4", "reign 78 9 23 4"),
        ("rules dice of destiny", "rules destiny"),
        ("new shut the box -", "new shut-the-box -"),
        ("check dice war 1 vs 1 --counts=a=5,b=5", "check war 1 1 --counts a=5,b=5"),
        ("check war 1 vs 1 'a vs b.csv'", "check war 1 1 'a vs b.csv'"),
    ],
)
def test_a_players_words_get_the_same_answer(markov, said, meant, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a vs b.csv").write_text("winner\n" + "a\nb\nb\na\na\nb\n")
    ran = markov(*shlex.split(said))
    assert (ran, ran.status in (0, 1)) == (markov(*shlex.split(meant)), True)


@pytest.mark.parametrize(
    ("pieces", "offers"),
    [
        ("odds b", ["blood", "boom.py"]),
        ("odds war --rule ti", ["ties=count", "ties=free", "ties=lost"]),
        ("table blood 1 1 --show draw,win_b", ["draw,win_b"]),
        ("odds boom.py --rule t", []),
    ],
)
def test_completion_as_bash_asks_for_it_never_runs_a_file(markov, pieces, offers, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("boom.py").write_text("open('ran', 'w')")
    monkeypatch.setenv("_MARKOV_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", "\n".join(["markov", *pieces.split()]))
    monkeypatch.setenv("COMP_CWORD", str(len(pieces.split())))
    with pytest.raises(SystemExit):
        markov()
    assert (capsys.readouterr().out.split(), os.listdir()) == (offers, ["boom.py"])
