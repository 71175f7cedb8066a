"""Printer profiles: what a test sheet showed, kept by name in the user's configuration folder."""

import json
import math
import re
import unicodedata
from pathlib import Path

import msgspec

from printkit.core import limits
from printkit.core.errors import InputError, shorten, suggest
from printkit.core.files import read_text, write_file
from printkit.core.resources import config_folder
from printkit.graphics import geometry
from printkit.graphics.geometry import Matrix
from printkit.sheets.options import Correction, Flip, Paper, turning_over

FORMAT = 1
# Making up for more would push pieces out of a 6 mm margin.
MOST_SCALING = 0.03
_MOST_DISTORTION = 0.2
_NAME = re.compile(r"\w[\w .\u200c-]{0,39}")
# The prefix keeps a name such as `con` from meaning a device on Windows.
_PREFIX, _SUFFIX = "printer-", ".json"


class Profile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How one printer errs. `scale` is what the printer makes of one millimetre, across and down.

    For each flip that was measured, `backs` has the move that puts the back behind the front: about the
    middle of the page, and as seen through the front.
    """

    format: int = FORMAT
    scale: tuple[float, float] = (1.0, 1.0)
    backs: dict[Flip, Matrix] = {}

    @property
    def to_true_size(self) -> Matrix:
        """Makes up for the printer's scaling."""
        return geometry.scaling(1 / self.scale[0], 1 / self.scale[1])

    def correction(self, paper: Paper, flip: Flip | None) -> Correction:
        """`flip` is None for sheets printed on one side. Raises `ValueError` if it was never measured."""
        inwards = geometry.translation(-paper.width / 2, -paper.height / 2)
        outwards = geometry.inverse(inwards)
        front = geometry.chain(inwards, self.to_true_size, outwards)
        if flip is None:
            return Correction(front, front)
        if flip not in self.backs:
            # One flip says nothing of the other: some printers turn the image, and some the paper.
            raise ValueError(
                f"this profile has no readings for sheets flipped on the {flip} edge. "
                f"Run `printkit calibrate --duplex {flip}`, and save them under the same name."
            )
        over = turning_over(flip)
        back = geometry.chain(inwards, over, self.to_true_size, self.backs[flip], over, outwards)
        return Correction(front, back)


def profile_name(typed: str) -> str:
    """The name under which a profile is kept. Names ignore case, as some file systems do."""
    return unicodedata.normalize("NFC", typed.strip().lower())


def profile_path(name: str) -> Path:
    """Where the profile of this name is kept."""
    key = profile_name(name)
    if not _NAME.fullmatch(key):
        raise ValueError(
            f'"{shorten(name)}" cannot name a printer. Use up to 40 letters, digits, spaces and hyphens.'
        )
    return config_folder() / f"{_PREFIX}{key}{_SUFFIX}"


def profile_names() -> list[str]:
    """The names of the saved profiles."""
    names = (path.stem.removeprefix(_PREFIX) for path in config_folder().glob(f"{_PREFIX}*{_SUFFIX}"))
    return sorted(filter(_NAME.fullmatch, names))


def load_profile(name: object) -> Profile:
    """Reads a profile. Raises `ValueError` for an unknown name, and `InputError` for a damaged file."""
    path = profile_path(str(name))
    if not path.is_file():
        names = profile_names()
        remedy = suggest(name, names) if names else "Make one with `printkit calibrate`."
        raise ValueError(f'there is no printer profile "{shorten(name)}" in {path.parent}. {remedy}')
    try:
        document = json.loads(read_text(path, str(path)))
        version = msgspec.convert(document, _ProfileVersion, strict=False).format
        if version > FORMAT:
            raise InputError(
                str(path), f"a newer printkit wrote this, in format {version}. Upgrade printkit."
            )
        return _checked(msgspec.convert(document, Profile, strict=False))
    except (ValueError, msgspec.MsgspecError, RecursionError) as error:
        raise InputError(
            str(path), f"this profile is damaged ({shorten(error, 120)}). Delete it, and calibrate again."
        ) from None


def save_profile(name: str, profile: Profile) -> Path:
    """Writes a profile, in place of any of that name. Raises `ValueError` if no printer errs so far."""
    path = profile_path(name)
    write_file(path, msgspec.json.format(msgspec.json.encode(_checked(profile))) + b"\n")
    return path


class _ProfileVersion(msgspec.Struct):
    format: int


def _checked(profile: Profile) -> Profile:
    if not all(abs(scale - 1) <= MOST_SCALING + 1e-9 for scale in profile.scale):
        raise ValueError(
            f"the scale is out by more than {MOST_SCALING:.0%}. Print at actual size, never fit to page."
        )
    for a, b, c, d, right, down in profile.backs.values():
        flat = all(abs(value) <= _MOST_DISTORTION for value in (a - 1, b, c, d - 1))
        if not (flat and math.hypot(right, down) <= limits.BACK_OFFSET_MM):
            raise ValueError("the backs are further out than any printer puts them. Check the flip edge.")
    return profile
