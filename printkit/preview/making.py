"""A build for download, as a program: a `Subject` and a folder in, its files or errors out, as JSON."""

import json
import sys
from pathlib import Path
from typing import Any

import msgspec

from printkit.building import history
from printkit.building.build import build
from printkit.core.files import write_file
from printkit.preview.subject import Subject, errors_of


def make(subject: Subject, folder: str) -> dict[str, Any]:
    try:
        design = subject.load()
        if baseline := subject.baseline(design):
            write_file(Path(folder, design.name, history.NAME), baseline.history.encoded())
        built = build(design, folder, lang=subject.lang, **{**subject.pdf_options, "pack": True})
    except Exception as error:
        return {"files": {}, "errors": errors_of(error)}
    return {"files": {name: str(built.folder / name) for name in built.files}, "errors": []}


if __name__ == "__main__":
    json.dump(make(*msgspec.convert(json.load(sys.stdin), tuple[Subject, str])), sys.stdout)
