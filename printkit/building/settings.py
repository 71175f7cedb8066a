"""Print options: a flag wins over a component's `print` table, which wins over the design's `[print]`."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, TypeVar

from printkit.building import presets
from printkit.building.presets import Preset, parse_preset
from printkit.core import limits, units
from printkit.core.errors import InputError, Place, Where, faults_at, suggest
from printkit.core.templating.templates import evaluate
from printkit.design import schema
from printkit.design.components import Component
from printkit.design.model import Design
from printkit.graphics.formats.png import pixel_size
from printkit.graphics.geometry import Point
from printkit.graphics.scene import Page
from printkit.sheets.machines import CRICUT_LEAST_BLEED, MACHINES, work_area
from printkit.sheets.options import (
    DUPLEX_MODES,
    FLIPS,
    LAYOUTS,
    MARKS,
    TOOLS,
    Paper,
    SheetOptions,
    parse_gap,
    parse_margins,
    parse_paper,
)
from printkit.sheets.printers import load_profile

T = TypeVar("T")

INKS = ("full", "low")
# Of one piece, in millimetres, when the design does not say.
_THICKNESS = {"paper": 0.1, "sticker": 0.1, "card": 0.35, "board": 1.5}
_DEFAULTS = SheetOptions()
# These pick the steps of a build, or are known by their effect, and change nothing that a step makes.
_NOT_PRINTED = ("only", "changed", "since", "cache", "paper", "ink")
_SHEET_LAYOUT = ("paper", "margin", "gap", "bleed", "layout", "marks", "tool")
# Cut files must share these with the sheets that they cut.
CUT_LAYOUT = (*_SHEET_LAYOUT, "duplex", "thickness", "box", "tuckbox")
_INHERITED = (*_SHEET_LAYOUT, "duplex", "back_offset", "printer", "thickness", "box", "tuckbox", "image_dpi")


class Settings:
    """The print options of one build, all checked before anything is drawn.

    `inherited` are the options of the earlier build that a reprint must match. Only `flags` override them.
    """

    def __init__(
        self,
        design: Design,
        flags: Mapping[str, Any],
        inherited: Mapping[str, Any] | None = None,
        *,
        ignoring_design: bool = False,
    ) -> None:
        for key in flags.keys() - set(schema.Print.__struct_fields__):
            raise InputError(key, f"there is no such option. {suggest(key, schema.Print.__struct_fields__)}")
        self._design = design
        self._ignoring_design = ignoring_design
        self._flags = {key: value for key, value in flags.items() if value is not None}
        self._inherited = {key: _as_flag(value) for key, value in (inherited or {}).items()}
        # The marks, the layout and the tool must suit one another, so a flag drops those that may clash.
        if self._flags.keys() & {"marks", "layout", "tool"}:
            self._inherited.pop("marks", None)
            self._inherited.pop("layout", None)
        if "marks" in self._flags:
            self._inherited.pop("tool", None)
        self._scope = design.scope()
        self.paper: Paper = self._read("paper", parse_paper, _DEFAULTS.paper)
        self.ink: str = self._read("ink", _one_of(INKS), "full")
        default_format = "png" if "preset" in self._flags else "pdf"
        self.formats: tuple[str, ...] = self._read("format", _formats, (default_format,))
        self.dpi: int = self._read("dpi", _dpi, 300)
        self.preset: Preset | None = self._read("preset", parse_preset, None)
        self.printer: str | None = self._read("printer", str, None)
        self.since: str | None = self._read("since", str, None)
        self.changed: bool = self._read("changed", units.flag, self.since is not None)
        self.box: bool = self._read("box", units.flag, True)
        self.pack: bool = self._read("pack", units.flag, False)
        if self.pack and "pdf" not in self.formats:
            self.formats = ("pdf", *self.formats)
        self.cache: bool = self._read("cache", units.flag, True)
        self.image_dpi: int | None = self._read("image_dpi", _dpi, None)
        self.only: tuple[str, ...] = self._read("only", _words, ())
        for component in (None, *design.components.values()):
            self.sheet_options(component)
            self.thickness(component)
        self._check_preset()
        self._check_pixels()

    @property
    def is_reprint(self) -> bool:
        """Does the build replace pieces of an earlier copy? `--only` for a print shop does not."""
        is_order = self.preset is not None and self.formats == ("png",)
        return self.changed or (bool(self.only) and not is_order)

    @property
    def given(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The flags and the inherited options, from which another process can make the same settings."""
        return self._flags, self._inherited

    def fingerprint(self) -> str:
        """All that may change what a step makes. A printer's profile counts by what it corrects."""
        given = self._inherited | self._flags
        given = {key: value for key, value in given.items() if key not in _NOT_PRINTED}
        sheets = [self.sheet_options(each) for each in (None, *self._design.components.values())]
        return repr((sorted(given.items()), self.paper, self.ink, self._ignoring_design, sheets))

    def to_keep(self) -> dict[str, Any]:
        """The options that a later reprint must share with this build."""
        given = self._inherited | self._flags
        options = {key: given[key] for key in _INHERITED if key in given}
        return options | {"paper": self.paper.name, "ink": self.ink}

    def sheet_layout(self) -> dict[str, Any]:
        """Those of `to_keep` that shape a box, a booklet or a split board, and not the game."""
        return {key: value for key, value in self.to_keep().items() if key in _SHEET_LAYOUT}

    def with_sheet_layout(self, design: Design, layout: Mapping[str, Any]) -> "Settings":
        """These settings for `design`, but with another build's `sheet_layout`."""
        given = self._inherited | self._flags
        others = {key: value for key, value in given.items() if key not in _SHEET_LAYOUT}
        return Settings(design, others, layout)

    def check_formats(self, known: Collection[str]) -> None:
        """Raise `InputError` if a format is not among those `known`."""
        self._read("format", lambda value: [units.choice(word, known) for word in _formats(value)], None)

    def is_flag(self, key: str) -> bool:
        """Was the option given for this run, and not by the design or an earlier build?"""
        return key in self._flags

    def is_given(self, key: str, component: Component | None = None) -> bool:
        """Was the option given anywhere, or is it left at its default?"""
        return self._source(key, component)[0] is not None

    def place(self, key: str, component: Component | None = None) -> Where:
        """Where the option was given, for a message about it."""
        return self._source(key, component)[1]

    def sheet_options(self, component: Component | None = None) -> SheetOptions:
        """How a component goes on paper. With no component, the options of the design as a whole."""
        tool, marks = self._tool_and_marks()
        layout = self._layout(tool, marks, component)
        gap = self._read("gap", parse_gap, None, component)
        bleed = self._read("bleed", _bleed, _DEFAULTS.bleed, component)
        duplex = self._read("duplex", _one_of(DUPLEX_MODES), _DEFAULTS.duplex, component)
        if layout == "single" and marks in MACHINES:
            cause = "a print shop's pages have no marks for a cutter. Leave out one of the two."
            raise InputError(self.place("layout", component), cause)
        if marks == "cricut":
            if layout != "machine" and "layout" in self._flags:
                raise InputError("--layout", "Cricut would cut pieces that touch as one. Leave --layout out.")
            if gap and min(gap) < 2 * CRICUT_LEAST_BLEED:
                cause = f"Cricut may cut such close pieces as one. Give {2 * CRICUT_LEAST_BLEED:g}mm or more."
                raise InputError(self.place("gap", component), cause)
            layout, bleed = "machine", max(bleed, CRICUT_LEAST_BLEED)
        flip = FLIPS.get(duplex) if component and component.back else None
        paper = self._paper(component)
        return SheetOptions(
            paper=paper,
            margin=self._read("margin", partial(parse_margins, paper=paper), _DEFAULTS.margin, component),
            gap=gap,
            bleed=bleed,
            layout=layout,
            duplex=duplex,
            marks=marks,
            tool=tool or (marks if marks in TOOLS else _DEFAULTS.tool),
            skip=self._read("skip", units.whole, 0),
            back_offset=self._read("back_offset", _offset, _DEFAULTS.back_offset),
            correction=self._read("printer", lambda name: load_profile(name).correction(paper, flip), None),
        )

    def _tool_and_marks(self) -> tuple[str | None, str]:
        """The tool, if one is named, and the marks. Where the two disagree, a flag wins over the design."""
        tool = self._read("tool", _one_of(tuple(TOOLS)), None)
        marks = self._read("marks", _one_of(MARKS), _DEFAULTS.marks)
        if tool is None:
            return None, marks
        if self._priority("tool") > self._priority("marks"):
            return tool, TOOLS[tool]["marks"]
        if marks == TOOLS[tool]["marks"] or (marks == "none" and tool not in MACHINES):
            return tool, marks
        if self._priority("tool") == self._priority("marks"):
            cause = f'"{marks}" marks do not suit the tool "{tool}". Leave out one of the two.'
            raise InputError(self.place("marks"), cause)
        return None, marks

    def _layout(self, tool: str | None, marks: str, component: Component | None) -> str:
        """A tool stands in for the layout of `[print]`. A component keeps its own, except on a machine."""
        usual = "machine" if marks in MACHINES else _DEFAULTS.layout
        layout = self._read("layout", _one_of(LAYOUTS), usual, component)
        if tool is None or self._priority("tool") <= self._priority("layout"):
            return layout
        if component and component.print.layout is not None and tool not in MACHINES:
            return layout
        return TOOLS[tool]["layout"]

    def _priority(self, key: str) -> int:
        """Highest for a flag, then the earlier build's option, then `[print]`; 0 if it is not given."""
        if key in self._flags:
            return 3
        if not self.is_given(key):
            return 0
        return 2 if key in self._inherited else 1

    def thickness(self, component: Component | None) -> float:
        """The thickness of one piece. `--thickness` is the card's, so it never makes board thinner."""
        stock = component.stock if component else "card"
        own = component is not None and component.print.thickness is not None
        given = self._read(
            "thickness",
            units.positive_length,
            _THICKNESS[stock],
            component,
            flag_wins=not own or stock == "card",
        )
        return given if own or stock == "card" else max(given, _THICKNESS[stock])

    def tuckbox(self, component: Component) -> bool:
        """Does the component get a tuck box of its own?"""
        return self._read("tuckbox", units.flag, False, component)

    def _paper(self, component: Component | None) -> Paper:
        """A component's paper. Its own is chosen for a reason, such as size, so it wins over `--paper`."""
        own = component is not None and component.print.paper is not None
        return self._read("paper", parse_paper, self.paper, component, flag_wins=not own)

    def _check_preset(self) -> None:
        if "preset" in self._flags and "png" not in self.formats:
            raise InputError("--preset", "a preset is for PNG files. Add png to --format.")
        if self.preset and "png" in self.formats:
            if "dpi" in self._flags and self.dpi != presets.DPI:
                raise InputError(
                    "--dpi", f"a preset fixes the pixels, at {presets.DPI} dpi. Leave --dpi out."
                )
            presets.left_out(self.preset, self._design.components.values())

    def _check_pixels(self) -> None:
        """Images are written last, so one that is too large would be refused only after a long wait."""
        options, sizes = self.sheet_options(), []
        if options.marks == "cricut":
            sizes.append(work_area(options).box[2:])
        if "png" in self.formats and not self.preset and not self.is_reprint:
            for component in self._design.components.values():
                if component.items:
                    around = 2 * self.sheet_options(component).bleed
                    sizes.append((component.shape.width + around, component.shape.height + around))
        for width, height in sizes:
            pixel_size(Page(width, height, ()), self.dpi)

    def _source(self, key: str, component: Component | None, flag_wins: bool = True) -> tuple[Any, Where]:
        """An option's value as it is written, and where."""
        if (key in self._flags and flag_wins) or self._ignoring_design:
            return self._flags.get(key), "--" + key.replace("_", "-")
        if key in self._inherited and flag_wins:
            return self._inherited[key], f"the earlier build's --{key.replace('_', '-')}"
        if component and getattr(component.print, key) is not None:
            return getattr(component.print, key), component.place.at("print", key)
        return getattr(self._design.print, key), Place(self._design.file).at("print", key)

    def _read(
        self,
        key: str,
        parse: Callable[[Any], T],
        default: T,
        component: Component | None = None,
        flag_wins: bool = True,
    ) -> T:
        value, where = self._source(key, component, flag_wins)
        with faults_at(where):
            return default if value is None else parse(evaluate(value, self._scope))


def _as_flag(value: Any) -> Any:
    """JSON has made a list of each tuple."""
    return tuple(value) if isinstance(value, list) else value


def _one_of(choices: tuple[str, ...]) -> Callable[[Any], str]:
    return lambda value: units.choice(value, choices)


def _words(value: Any) -> tuple[str, ...]:
    return tuple(map(str, value)) if isinstance(value, tuple) else (str(value),)


def _formats(value: Any) -> tuple[str, ...]:
    words = ",".join(_words(value)).replace(",", " ").split() or [""]
    return tuple(dict.fromkeys(word.lower() for word in words))


def _bleed(value: Any) -> float:
    bleed = units.distance(value)
    if bleed > limits.BLEED_MM:
        raise ValueError(f"{bleed:g} mm is past the limit of {limits.BLEED_MM} mm. Two or three are usual.")
    return bleed


def _offset(value: Any) -> Point:
    right, down = units.lengths(value, "right, down")
    if max(abs(right), abs(down)) > limits.BACK_OFFSET_MM:
        raise ValueError(
            f"this is past the limit of {limits.BACK_OFFSET_MM} mm. Check the unit and the flip edge."
        )
    return right, down


def _dpi(value: Any) -> int:
    dpi = units.whole(value, 1)
    if dpi > limits.DPI:
        raise ValueError(f"{dpi} is past the limit of {limits.DPI} dpi. Print shops ask for 300.")
    return dpi
