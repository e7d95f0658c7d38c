"""From card transactions in DuckDB to tables with a row for each student or merchant.

Every function reads a view `transactions(student, moment, kind, fen, merchant, category)`:
`moment` is local time, `kind` a `RowKind`, and `fen` is never negative.
"""
