"""Makes the files of a build, with one module for each kind of file.

Start with `registry.py`, which lists the formats and what writes each. The PDFs are made earlier, by the
build's steps: a component's in `sheet_files.py`. `pdf_files.py` only moves them into the output folder.

`copy_plan.py` is the one plan for making a copy of the game: which files go on which paper, and the steps
by hand that follow, for the builder's tool and printer. The shopping list (`shopping.py`), the guide
(`guide`), the zip (`archive.py`) and the preview's list of files all come from it, so they agree.
"""
