"""Panels from tables. `columns` are read as `cells`, which become the panels' own `values`.

`table` makes new panels of them, and `edits` changes those that a plan already has.
"""
