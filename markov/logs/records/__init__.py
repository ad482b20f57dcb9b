"""The second stage, from lines to records. Every form of log becomes a `Table`, and whatever else it has, `Asides`."""

import re
from dataclasses import replace

from ..options import Options
from ..printed.records import is_printed, lists_figures, printed_table
from ..printed.wrappers import plain_lines
from ..table import Table
from ..text import Text
from .delimited import delimited_table
from .jsonish import json_table, looks_like_json
from .layout import by_header, by_rows


def table_of(text: Text, options: Options) -> Table:
    if looks_like_json(re.split(r"[\r\n]+", text.opening)):
        return json_table(text, options)
    head, lines = plain_lines(text.stream)
    if lists_figures(head, options):
        return printed_table(head, lines, options)
    layout = by_header(head, options)
    if layout is None and is_printed(head, options):
        return printed_table(head, lines, options)
    layout = layout or by_rows(head, options)
    table = delimited_table(layout, lines, options)
    return replace(table, form=f"{table.form}, in {text.encoding}")
