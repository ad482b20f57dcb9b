"""All reading of text that was printed for people.

`wrappers` and `frames` undo what loggers and pandas do to a line. `phrases` turns a sentence into names and
values, which `records` gathers into games or totals. `asides` judges every line that is not to be a record.
"""
