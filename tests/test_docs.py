"""Every example in the README and the docs runs, and prints what the page shows.

A `console` block is commands after `$ ` with their output, a `pycon` block is a doctest, and a block after
`<!-- file: NAME -->` is saved for the examples that follow; one after `<!-- patch: NAME -->` is a change to it.
Run this file to rewrite the output in the pages.
"""

import doctest
import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pytest

import markov
from markov.games import all_games
from markov_cli.app import command_line
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- (file|patch): (\S+) -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def read(page):
    return page.read_text(encoding="utf-8")


def console(text):
    environment = os.environ | {"COLUMNS": "80", "PYTHONIOENCODING": "utf-8"}
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), environment["PATH"]])
    shown = ""
    for command in re.findall(r"^\$ (.*)", text, re.MULTILINE):
        ran = subprocess.run(
            command, shell=True, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        )
        shown += f"$ {command}\n{ran.stdout}"
    return shown


def session(text, names):
    shown = ""
    for example in doctest.DocTestParser().get_examples(text):
        with redirect_stdout(io.StringIO()) as printed:
            exec(compile(example.source, "<docs>", "single"), names)
        for i, line in enumerate(example.source.splitlines()):
            shown += f"{'...' if i else '>>>'} {line}".rstrip() + "\n"
        shown += printed.getvalue()
    return shown


def patch_file(file, diff):
    for hunk in diff.split("...\n"):
        lines = hunk.splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] != left_out) for left_out in "+-")
        assert read(file).count(old) == 1
        file.write_text(read(file).replace(old, new), encoding="utf-8")


def with_real_output(page, folder):
    names = {}

    def run(block):
        mark, name, language, text = block.groups()
        if mark == "file":
            Path(name).write_text(text, encoding="utf-8")
        elif mark == "patch":
            patch_file(Path(name), text)
        elif language in ("console", "pycon"):
            return f"```{language}\n{console(text) if language == 'console' else session(text, names)}```"
        else:  # the two commands that set everything up: CI runs one, and the ecosystem tests run both
            assert (page.name, language) == ("README.md", "sh"), "this example is never run"
        return block[0]

    with chdir(folder), patch.object(sys, "path", [str(folder), *sys.path]):
        return BLOCK.sub(run, read(page))


@pytest.mark.skipif(os.name == "nt", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_print_what_the_page_shows(page, tmp_path):
    assert with_real_output(page, tmp_path) == read(page)


def test_every_task_and_option_is_documented():
    text = "".join(read(ROOT / "docs" / name) for name in ("commands.md", "checking.md"))
    for name, task in command_line([]).commands.items():
        options = [option for parameter in task.params for option in parameter.opts if option.startswith("--")]
        assert [word for word in (name, *options) if not re.search(rf"`{word}[ `]", text)] == []


def test_every_setting_and_value_is_documented():
    rows = read(ROOT / "docs" / "rules.md").splitlines()
    for game in all_games():
        for name, setting in game.rules_type.declared.items():
            assert any(
                row.startswith(f"| `{name}`") and all(f"`{v}`" in row for v in setting.values) for row in rows
            ), name


def test_everything_exported_is_documented():
    text = read(ROOT / "docs" / "python.md")
    assert [name for name in markov.__all__ if not re.search(rf"`{name}[(`]", text)] == []


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        assert [link for link in re.findall(r"\]\(([^)#]+)", read(page)) if not (page.parent / link).exists()] == []
        assert page == PAGES[0] or f"(docs/{page.name}) |" in read(PAGES[0])


if __name__ == "__main__":
    for each in map(Path, sys.argv[1:] or PAGES):
        with tempfile.TemporaryDirectory() as scratch:
            each.write_text(with_real_output(each.resolve(), scratch), encoding="utf-8")
            for picture in Path(scratch).glob("*.png"):
                shutil.copy(picture, ROOT / "docs" / "pictures")
