"""The steps of a build: a run of sheets, a booklet, a box, a guide.

A step is a small record that says what to make. Its `maker` turns the design into files and findings, and
reads nothing that another step made. So `runner.py` may skip it, or send it to another process. A maker
draws only with the context that it is given, which notes the components that the step depends on.
"""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, ClassVar

from msgspec import Struct

from printkit.building.printouts import Printout
from printkit.core.errors import Finding, InputError
from printkit.core.files import write_fault
from printkit.design.shapes.outline import Outline
from printkit.faces.proofing.idle_layers import LayerUse
from printkit.sheets.options import SheetOptions

_BUFFER = 2**18


class StepFiles:
    """The folder in which one step leaves its files, until the build knows which it wants."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.names: list[str] = []

    @contextlib.contextmanager
    def open(self, name: str) -> Iterator[BinaryIO]:
        self.names.append(name)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with (self.path / name).open("wb", _BUFFER) as file:
                yield file
        except OSError as error:
            raise write_fault(Path(name), error) from None

    def write(self, name: str, data: bytes) -> None:
        with self.open(name) as file:
            file.write(data)


class StackShape(Struct):
    """What the guide and the pack must know of a box's sheets, without drawing them again."""

    stock: str
    options: SheetOptions
    # Each piece's id and outline, and whether it has a back.
    pieces: list[tuple[str, Outline, bool]]


class StepResult(Struct):
    """What a step made and found. Each kind of step fills in what it has."""

    findings: list[Finding] = []
    # Of each piece, in the order of the sheets; or of a booklet as a whole.
    fingerprints: list[str] = []
    layer_use: LayerUse | None = None
    bitmap_bytes: int = 0
    shape: StackShape | None = None
    printout: Printout | None = None
    # What stopped an optional step.
    error: InputError | None = None
    # The runner fills in these: the files by name, and each component and language that was drawn.
    files: dict[str, Path] = {}
    drew: list[tuple[str, str]] = []


class Step(Struct, frozen=True, kw_only=True):
    """A part of a build that is cached and run by itself.

    One that `writes` nothing is run for its findings. An `optional` one may fail without stopping the build.
    """

    lang: str
    writes: bool = True
    optional: bool = False

    # The function in `outputs` that runs it, given the step, the plan, a render context and `StepFiles`.
    # It is named, and not imported, so that a build loads only the code of the steps that it really runs.
    maker: ClassVar[str]
    # Rules may show or count any piece, and only they read the files under rules/.
    sets_rules: ClassVar[bool] = False
    # False for a step that looks at the whole plan, which only the main process has.
    is_portable: ClassVar[bool] = True

    @property
    def pieces(self) -> int:
        """How far it moves the progress bar."""
        return 0


class SheetsStep(Step, frozen=True, kw_only=True):
    """Draws, proofs and prints one stack of a component's pieces, or one run of a large stack's sheets.

    `chosen` are the ids and copies of a reprint. With no `sheets`, the pieces are only drawn and proofed.
    """

    component: str
    kind: str
    name: str
    chosen: tuple[tuple[str, int], ...] | None
    sheets: range
    is_whole: bool
    piece_count: int

    maker = "sheet_files:make_sheets"

    @property
    def pieces(self) -> int:
        return self.piece_count


class BookletStep(Step, frozen=True, kw_only=True):
    """The rules in one language, for reading and for folding."""

    sets_rules = True
    maker = "booklets:make_booklet_files"


class GuideStep(Step, frozen=True, kw_only=True):
    """One language's guide. `contents` describes the build's files, so that it changes when they do."""

    contents: Any

    is_portable = False
    maker = "guide.pages:make_guide"
