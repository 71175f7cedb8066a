"""Makes an ordinary design from someone else's print-and-play.

An import has three steps. Between the last two, a person may correct the list of places.

    sources = sources.open_sources([path, ...], backs=None)
    found = finding.find_places(sources, places.Options(), progress)
    result = writing.write_import(sources, found.plan, folder, progress)

- `sources.pages` has each page's file and size. A picture is one page. `sources.page_png(page, pixels)`
  shows one. Pages count from 1 through all the files, and positions are millimetres from the top left.
- `found.plan` is a `places.Plan`: the pages, those to skip, and a `PiecePlace` for each side of a piece.
  Its list is empty if nothing was found. `places.plan_to_json` and `plan_from_json` convert it.
- `finding.even_grid` gives a page's places from typed numbers.
- To mark a back, set its `side`. `backs.link_backs`, which `write_import` calls, finds the fronts that it
  belongs to. `finding.with_backs` applies one of the choices of `--backs` to a whole plan.
- `found.findings` and `result.findings` are `messages.ImportFinding`s, and a refusal is a
  `messages.ImportRefused`. Each has a `code` and `values`: `messages.MESSAGES` lists them.
- `progress` is called with the work done and the total. It may raise, to stop. Nothing is left half written.
- Writing into a folder that an import made repeats the import, and keeps the user's changes (`repeating.py`).
  `repeating.saved_plan(folder)` reads the plan that is kept there.
- `writing.suits_low_ink(design)` says whether low ink can be offered for a design.

To follow how pieces are found, start with `finding.py`, and then read `page_search.py`.
"""
