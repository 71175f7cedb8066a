"""Builds everything needed for a copy of a game, and checks, starts and translates designs.

Start with `build.py`. It reads the options (`settings.py`), and fills in a `BuildPlan` (`plan.py`):

- `sequence.py` lists the steps (`steps.py`), and `runner.py` runs those whose inputs (`inputs.py`) changed.
- `stacks.py` turns a component into sheets, and `outputs` makes each kind of file.
- `reprint.py` compares today's things (`inventory.py`, `changes.py`) with earlier builds (`history.py`).

`check.py` runs the same steps and keeps nothing. `starter.py` and `from_table.py` are the `new` command.
"""
