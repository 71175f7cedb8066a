"""What is being previewed: the design, its options, and what a person chose for their copy."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from printkit.building.outputs.booklets import has_booklet
from printkit.building.reprint import Baseline, find_baseline
from printkit.building.settings import INKS, Settings
from printkit.core.errors import CheckFailed, Finding, InputError, MissingFiles, shorten
from printkit.design.model import Design
from printkit.design.schema import GameTable
from printkit.faces.loading import load
from printkit.sheets.machines import MACHINES
from printkit.sheets.options import DUPLEX_MODES

# What is being previewed: a design's place, and the options that it is read with.


class Subject(Struct, frozen=True):
    """With no `source`, the bundled games are offered. `flags` are keys of `[print]`.

    `output` is where `--changed` finds the earlier builds.
    """

    source: str | None
    lang: str | None = None
    players: int | None = None
    overrides: tuple[str, ...] = ()
    flags: dict[str, Any] = {}
    output: str = "output"

    @property
    def options(self) -> dict[str, Any]:
        """JSON makes a list of `--only`'s tuple."""
        return {key: tuple(value) if isinstance(value, list) else value for key, value in self.flags.items()}

    @property
    def pdf_options(self) -> dict[str, Any]:
        """The page makes nothing else."""
        return {**self.options, "format": "pdf", "preset": None}

    def load(self) -> Design:
        assert self.source is not None
        design = load(self.source, players=self.players, overrides=self.overrides)
        baseline = self.baseline(design)
        return baseline.as_built(design) if baseline else design

    def settings(self, design: Design) -> Settings:
        baseline = self.baseline(design)
        return Settings(design, self.options, baseline.build.options if baseline else None)

    def baseline(self, design: Design) -> Baseline | None:
        """What `--changed` compares with, if that is asked for."""
        settings = Settings(design, self.options)
        return find_baseline(self.home(design), design, settings, self.lang) if settings.changed else None

    def home(self, design: Design) -> Path:
        return Path(self.output, design.name)


def findings_of(error: Exception) -> list[Finding]:
    """Whatever a half-typed design raises belongs on the page, and must not end the preview."""
    if isinstance(error, CheckFailed | MissingFiles):
        return list(error.findings)
    if isinstance(error, InputError):
        return [Finding("error", error.where, error.message, "unreadable", error.line)]
    cause = f"{type(error).__name__}: {shorten(error, 200)}"
    message = f"printkit failed on this design ({cause}). Undo the last edit."
    return [Finding("error", "", message, "preview-failed")]


def errors_of(error: Exception) -> list[dict[str, Any]]:
    return [found._asdict() for found in findings_of(error) if found.level == "error"]


# What a person may choose for their copy, and the print flags that each choice stands for.


_PAPERS = ("A4", "Letter", "A3", "Legal")
_TOOLS = {
    "knife": {"layout": "straight", "marks": "cut"},
    "guillotine": {"layout": "straight", "marks": "guillotine"},
    "scissors": {"layout": "tight", "marks": "cut"},
    **{machine: {"layout": "machine", "marks": machine} for machine in MACHINES},
}


class Offer(NamedTuple):
    """`usual` is what the design and the flags say. It is empty for a layout that suits no one tool."""

    usual: str
    options: tuple[str, ...]


def offered(design: Design, settings: Settings) -> dict[str, Offer]:
    sheets, paper = settings.sheet_options(), settings.paper.name
    least, most = design.player_range
    flags = {"layout": sheets.layout, "marks": sheets.marks}
    has_backs = any(component.back for component in design.components.values())
    choices = {
        "players": Offer(
            str(design.players), tuple(map(str, range(least, most + 1))) if _has_players(design) else ()
        ),
        "paper": Offer(paper, tuple(dict.fromkeys((*_PAPERS, paper)))),
        "ink": Offer(settings.ink, INKS),
        "duplex": Offer(sheets.duplex, DUPLEX_MODES if has_backs else ()),
        "tool": Offer(next((tool for tool in _TOOLS if _TOOLS[tool] == flags), ""), tuple(_TOOLS)),
    }
    return {key: choice for key, choice in choices.items() if len(choice.options) > 1}


def _has_players(design: Design) -> bool:
    """An imported deck says nothing of players, and the usual range would be a choice without effect."""
    game = design.source.game
    is_stated = game.players != GameTable().players or game.default_players is not None
    is_used = b"players" in msgspec.json.encode(replace(design.source, game=None), enc_hook=str)
    return is_stated or is_used or has_booklet(design)


def with_choices(subject: Subject, chosen: Mapping[str, str]) -> Subject:
    flags = {key: chosen[key] for key in ("paper", "ink", "duplex") if key in chosen}
    return replace(
        subject,
        players=int(chosen["players"]) if "players" in chosen else subject.players,
        flags={**subject.flags, **flags, **_TOOLS.get(chosen.get("tool", ""), {})},
    )
