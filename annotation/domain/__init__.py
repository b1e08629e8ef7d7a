"""The rules, as plain functions. Pages, commands, tasks and the API only call these.

A function that acts for someone takes their `Member` and checks its role itself. Rows are locked
in one order, study then member then pair, so that no two transactions wait for each other.
"""
