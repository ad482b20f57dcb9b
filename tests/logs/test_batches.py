import pytest

from markov import InputError, read_log
from markov.logs.records import delimited
from support import DATA


def reading(path):
    try:
        log = read_log(path)
    except InputError as error:
        return str(error)
    return log.entries, list(log.order), log.reading


@pytest.mark.parametrize("path", sorted((DATA / "logs").glob("*.csv")), ids=lambda path: path.name)
def test_reading_lines_in_batches_changes_nothing(monkeypatch, path):
    monkeypatch.setattr(delimited, "_BATCH", 7)
    in_batches = reading(path)
    monkeypatch.setattr(delimited._RowReader, "_all_at_once", lambda *_: None)
    assert reading(path) == in_batches


def test_a_total_after_batches_is_held_against_all_of_them(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("winner,rounds\n" + "a,3\nb,5\na,4\n" * 4000 + "Total,12000\n")
    assert read_log(path).games == 12_000
