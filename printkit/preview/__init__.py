"""The page in the browser, where a person makes a copy of a game, imports one, or watches a design.

Start with `running.py`, which puts it together. A request passes the guards of `server.py` and reaches
`routes.py`, which asks the `Shelf` for the game's `Session`. That holds a `Snapshot` of the design, which
draws only what is on screen. The page's own files are in `templates/preview/`.

`table` is the second page, where people play a design: `printkit play --web`.
"""
