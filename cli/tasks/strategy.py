import math
from collections import Counter
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any

import markov
from markov.bounds import Bounds
from markov.display import one_line
from markov.ratios import written

from ..options import TABLE_FORMATS, option
from ..output.answer import Answer, title_of
from ..output.formats import write_markdown
from ..output.printer import Printer, from_bounds, rules_line
from ..question import Question, takes

if TYPE_CHECKING:
    from markov.analysis.strategy.card import Card, CardRow

EXAMPLES = (
    "strategy war d4+d6+d12 d4+d6+d20",
    'strategy destiny "10 Q K" "9 8 A" --by phase,gap',
    "strategy pig.py --rule goal=20 --by points --format markdown",
)
_MOST_DECISIONS, _MOST_LINES, _MOST_MOVES = 25, 100, 4  # that are shown: without --by, with it, and on one line


@takes("game a b * rule output form digits exact bounds no_limit", TABLE_FORMATS)
def run(
    question: Question,
    side: Annotated[str | None, option("NAME", "Whose card; A's by default.", "ab")] = None,
    by: Annotated[str | None, option("NAME,NAME", "Make a short card, which looks only at these variables.")] = None,
) -> Answer:
    """A strategy card: a table of what to play, and how well it does."""
    question.open_output(question.form)
    # CSV has no values, and so need not wait for their fractions.
    bounds = question.bounded or ("auto" if question.form != "json" and not question.exact else False)
    card = markov.strategy(question.played, side, by, bounds=bounds)
    rules = question.played.settings.advising(card.side).resolved()
    title = f"{title_of(question.played)}: a card for {_side(card)}"

    def text(out: Printer) -> None:
        tables, remarks = _tables(out, card, by is not None)
        for heading, table in tables.items():
            out.sentences([f"{heading}:"] * bool(heading))
            out.table([list(map(one_line, row)) for row in table], "<" * len(table[0]), header=True)
            out.lines()
        cells = {True: out.chance_cells, False: out.number_cells}
        out.table([[one_line(name), *cells[is_chance](value)] for name, value, is_chance in _values(card)], "<><")
        out.lines()
        out.sentences(map(one_line, [_cost(out, card), *remarks]))

    def markdown(out: Printer) -> None:
        tables, remarks = _tables(out, card, by is not None)
        shown = dict.fromkeys((True, False), written) if out.exact else {True: out.percent, False: out.number}
        values = " ".join(f"{name}: {shown[is_chance](value)}." for name, value, is_chance in _values(card))
        has_bounds = isinstance(card.card, Bounds) or isinstance(card.best, Bounds)
        footer = (
            card.goal or "",
            from_bounds(card.notes) * has_bounds,
            rules_line(rules) and f"Rules: {rules_line(rules)}",
        )
        titled = [
            (f"{title}. {heading}" if heading else title, table, len(table[0])) for heading, table in tables.items()
        ]
        write_markdown(out, titled, [values, _cost(out, card), *remarks, *footer])

    rows = (_flat(question.out, row) if question.form == "csv" else _nested(row) for row in card.rows)
    return question.answer(card, text, title, rules=rules)._replace(rows=rows, markdown=markdown)


def _nested(row: "CardRow") -> dict[str, Any]:
    otherwise = {"otherwise": row.otherwise} if row.otherwise else {}
    play = {"mix": row.mix} if row.mix else {"move": row.move}
    return {"where": row.where, **play, **otherwise, "visits": row.visits}


def _flat(out: Printer, row: "CardRow") -> dict[str, Any]:
    own = {
        "move": _move(out, row.mix or row.move),
        "otherwise": "; ".join(_move(out, each) for each in row.otherwise),
        "visits": row.visits,
    }
    cells = {name: value if type(value) in (int, Fraction) else _shown(value) for name, value in row.where.items()}
    return {f"where.{name}" if name in own else name: cell for name, cell in cells.items()} | own


def _tables(out: Printer, card: "Card", is_by_names: bool) -> tuple[dict[str, list[list[str]]], list[str]]:
    """A table for each line of the game that chooses, by its heading, and what must be said of them."""
    tables, remarks = {}, []
    for line, rows in card.by_line().items():
        tables[f"The choice at line {line}" if line else ""], more = _table(out, rows, is_by_names)
        remarks += [f"Line {line}: {each}" if line else each for each in more]
    return tables, remarks


def _table(out: Printer, rows: "list[CardRow]", is_by_names: bool) -> tuple[list[list[str]], list[str]]:
    """The lines of a card under a header, and what must be said of them."""
    from markov.analysis.strategy.thresholds import CardLine, joined, telling_names

    if is_by_names:
        lines, most = joined(rows), _MOST_LINES
    else:
        lines, most = [CardLine(tuple(row.where.values()), row, row.visits) for row in rows], _MOST_DECISIONS
    remarks = []
    if len(lines) > most:
        met = sorted((line for line in lines if line.visits), key=lambda line: -line.visits)[:most] or lines[:most]
        remarks.append(f"These are the {len(met)} most often met of {len(lines):,} lines; --format csv has all.")
        if len(met) > 1 and (names := telling_names(rows)):
            remarks.append(f"For a shorter card, try --by {','.join(names)}.")
        lines = met
    table = [[*rows[0].where, "Move"]]
    for cells, row, _ in lines:
        moves = [_move(out, each) for each in (row.mix or row.move, *row.otherwise)]
        table.append([*map(_shown, cells), "; else ".join(moves[:_MOST_MOVES]) + "; ..." * (len(moves) > _MOST_MOVES)])
    if any(line.row.otherwise for line in lines):
        is_cut = any(len(line.row.otherwise) >= _MOST_MOVES for line in lines)
        remarks.append("Play the first move of a line that is legal." + " --format csv has them all." * is_cut)
    if any(line.row.mix for line in lines):
        remarks.append("Where moves have shares, pick one by luck, in secret.")
    return table, remarks


def _side(card: "Card") -> str:
    return str(card.side).upper() if len(str(card.side)) == 1 else str(card.side)


def _values(card: "Card") -> list[tuple[str, Any, bool]]:
    """Each figure's name and value, and whether it is a chance."""
    figures: list[Any] = [("Mean score" if card.has_scores else f"{_side(card)} wins", card, not card.has_scores)]
    lead = card.lead and card.lead._replace(best=100 * card.lead.best, card=100 * card.lead.card)
    figures += [("Wins less losses in 100", lead, False), ("Mean length", card.rounds, False)]
    return [
        (f"{name} by {how}", value, is_chance)
        for name, each, is_chance in figures
        if each
        for how, value in (("this card", each.card), ("best play", each.best))
    ]


def _cost(out: Printer, card: "Card") -> str:
    judged: Any = card.lead or card.rounds or card
    best, own = judged.best, judged.card
    if own is best or (isinstance(own, Fraction) and own == best):
        return "The card is as good as best play."
    if not (own < best or best < own):
        return "The card is as good as best play, as nearly as bounds can tell."
    if own == math.inf:
        return "By this card, play may never end."
    is_chance = not (card.has_scores or card.rounds)
    size = f"{abs(float(best) - float(own)) * (100 if is_chance else 1):,.{min(out.digits, 6)}f}"
    unit = "percentage points" if is_chance else "rounds" if card.rounds else "in the mean score"
    is_gain = is_chance and own > best  # as it may be, where the others have goals of their own
    return f"The card {'gains' if is_gain else 'costs'} about {size} {unit}."


def _move(out: Printer, move: Any) -> str:
    if isinstance(move, dict):
        share = written if out.exact else out.percent
        return ", ".join(f"{_shown(each)} {share(part)}" for each, part in move.items())
    return _shown(move) or str(move)


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_shown(each)}" for key, each in value.items())
    if type(value) is not tuple:
        return "" if value is None else str(value)
    if len(value) > 3 and all(isinstance(each, str) for each in value) and list(value) == sorted(value):
        return ", ".join(f"{count} {word}" if count > 1 else word for word, count in Counter(value).items())
    return " ".join(f"({_shown(each)})" if isinstance(each, tuple) else str(each) for each in value) or "none"
