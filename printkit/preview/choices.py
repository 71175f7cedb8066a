"""What a person may choose for their copy, and the print flags that each choice stands for."""

from collections.abc import Mapping
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from printkit.design.model import Design
from printkit.design.schema import GameTable
from printkit.job.settings import INKS, Settings
from printkit.outputs.booklets import has_booklet
from printkit.preview.subject import Subject
from printkit.sheets.machines import MACHINES
from printkit.sheets.options import DUPLEX_MODES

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
