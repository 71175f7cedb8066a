"""Builds everything needed for a copy of a game, and checks, starts and translates designs.

Start with `build.py`. It reads the options (`settings.py`), and fills in a `BuildPlan` (`plan.py`), which
most functions here take as `build`. A `Build` is the finished result.

- `sequence.py` lists the steps (`steps.py`), and `runner.py` runs those whose inputs (`inputs.py`) changed.
- `stacks.py` turns a component into sheets, `outputs/sheet_files.py` draws and writes them, and the rest of
  `outputs` makes the other files.
- `reprint.py` finds what differs (`changes.py`) between the game now (`inventory.py`) and earlier builds
  (`history.py`).

`check.py` runs the same steps and keeps nothing. `starter.py` and `from_table.py` are the `new` command.
"""
