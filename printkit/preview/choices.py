"""What a person may choose for their copy, and the print flags that each choice stands for."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from printkit.building.outputs.booklets import has_booklet
from printkit.building.settings import INKS, Settings
from printkit.core.errors import InputError
from printkit.design.model import Design
from printkit.design.schema import GameTable
from printkit.importing.writing import suits_low_ink
from printkit.preview.subject import Subject
from printkit.sheets.options import DUPLEX_MODES, TOOLS
from printkit.sheets.printers import profile_name, profile_names

_PAPERS = ("A4", "Letter", "A3", "Legal")


class Offer(NamedTuple):
    """The `options` for one choice. `usual` is what the design and the flags say, if that is among them."""

    usual: str
    options: tuple[str, ...]


def offers_for(design: Design, settings: Settings) -> dict[str, Offer]:
    """The choices that would make a difference to this design."""
    sheets = settings.sheet_options()
    offers = {}
    least, most = design.player_range
    if least < most and _uses_players(design):
        offers["players"] = Offer(str(design.players), tuple(str(count) for count in range(least, most + 1)))
    paper = settings.paper.name
    offers["paper"] = Offer(paper, _PAPERS if paper in _PAPERS else (*_PAPERS, paper))
    if suits_low_ink(design) or settings.ink == "low":
        offers["ink"] = Offer(settings.ink, INKS)
    if any(component.back for component in design.components.values()):
        offers["duplex"] = Offer(sheets.duplex, DUPLEX_MODES)
    elif has_booklet(design) and sheets.duplex in ("long", "manual"):
        # Only the rules have two sides, and the printer either turns them or does not.
        offers["duplex"] = Offer(sheets.duplex, ("long", "manual"))
    suits_tool = TOOLS[sheets.tool] == {"layout": sheets.layout, "marks": sheets.marks}
    offers["tool"] = Offer(sheets.tool if suits_tool else "", tuple(TOOLS))
    printers = profile_names()
    # A printer that the design or a flag names can be changed, but not left out.
    usual_printer = profile_name(settings.printer or "")
    offers["printer"] = Offer(usual_printer, tuple(printers if usual_printer else ["", *printers]))
    return offers


def _uses_players(design: Design) -> bool:
    """An imported deck says nothing of players, and the usual range would be a choice without effect."""
    game = design.source.game
    is_stated = game.players != GameTable().players or game.default_players is not None
    is_used = b"players" in msgspec.json.encode(replace(design.source, game=None), enc_hook=str)
    return is_stated or is_used or has_booklet(design)


def choices_in_force(offers: Mapping[str, Offer], wanted: Mapping[str, str]) -> dict[str, str]:
    """Those of the `wanted` choices that are on offer and change something.

    The usual value is left out, so that each component keeps a setting of its own.
    """
    chosen = {}
    for key, offer in offers.items():
        if wanted.get(key) in offer.options and wanted[key] != offer.usual:
            chosen[key] = wanted[key]
    return chosen


def is_unmeasured(subject: Subject, design: Design) -> bool:
    """Does the subject's printer lack readings for the way that its sheets are flipped?"""
    try:
        subject.settings(design)
    except InputError as error:
        return error.where == "--printer"
    return False


def with_choices(subject: Subject, chosen: Mapping[str, str]) -> Subject:
    """The subject with the flags that the choices stand for."""
    flags = dict(subject.flags)
    players = subject.players
    for key, value in chosen.items():
        if key == "players":
            players = int(value)
        elif key == "tool":
            flags.update(tool=value, layout=None, marks=None)
        else:
            flags[key] = value
    return replace(subject, players=players, flags=flags)


def copy_name(design: Design, settings: Settings, lang: str) -> str:
    """A name for downloads that tells copies apart, such as `hexged-fa-4p-a4-low-ink-manual-knife`."""
    sheets = settings.sheet_options()
    parts = [design.name]
    if design.game.version is not None:
        parts.append(str(design.game.version))
    parts.append(lang)
    if "players" in offers_for(design, settings):
        parts.append(f"{design.players}p")
    parts.append(settings.paper.name.lower().replace(" ", "").replace("×", "x"))
    if settings.ink == "low":
        parts.append("low-ink")
    if sheets.duplex != "long":
        parts.append("no-backs" if sheets.duplex == "none" else sheets.duplex)
    parts.append(sheets.tool)
    if settings.printer:
        parts.append(settings.printer)
    return re.sub(r"[^\w.-]+", "-", "-".join(parts))


def keys_set_by_flags(subject: Subject) -> set[str]:
    """The choices that the command line has made already."""
    given = {key for key, value in subject.flags.items() if value is not None}
    if given & {"layout", "marks"}:
        given.add("tool")
    if given & {"changed", "since"}:
        # A reprint must match the copy that it mends.
        given |= {"paper", "ink", "duplex", "tool", "printer"}
    if subject.lang:
        given.add("lang")
    return given
