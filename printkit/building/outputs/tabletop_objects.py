"""Describes pieces as Tabletop Simulator's saved objects, with the models of its dice.

Sizes come in as millimetres.
"""

import hashlib
import itertools
import json
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from printkit.design.shapes.base import PieceShape
from printkit.design.shapes.solids import Solid
from printkit.graphics.geometry import Polygon

# One object, as the game's JSON has it.
State = dict[str, Any]

MOST_PIXELS = 4096
SHEET_COLUMNS, SHEET_ROWS = 10, 7
CARD_TYPES = {"rounded": 0, "box": 1, "hex": 3, "circle": 4}
_TILE_TYPES = {"box": 0, "hex": 1, "circle": 2, "rounded": 3}
# Column and row, in a die's image of three by three, of each face in turn.
DIE_CELLS = ((0, 2), (0, 1), (1, 2), (1, 1), (2, 1), (2, 2))
# The template has the first and the last face upside down, and leaves this share of a cell round each face.
DIE_UPSIDE_DOWN = (0, 5)
DIE_GUTTER = 0.04
# The turns about x and z that bring each face to the top.
_DIE_TURNS = ((-90, 0), (0, 0), (0, -90), (0, 90), (0, -180), (90, 0))
# What the game makes of an image at scale 1, in its units. It documents none of these.
_CARD_HEIGHT = 3.06
_TILE_SHORT_SIDE = 2.0
_TOKEN_LONG_SIDE = 3.7
_DIE_EDGE = 1.0
_FIGURINE_HEIGHT = 2.5
# Millimetres to a unit, such that a poker card keeps the size of the game's own cards.
UNIT = 88.9 / _CARD_HEIGHT
_THINNEST = 0.1
_BAG_WIDTH = 3.0
# Those sizes are estimates, so each object measures itself once it has loaded, and then drops the script.
_FIT = """\
function onLoad()
  Wait.condition(function()
    local scale = self.getScale()
    local ratio = {size:.4f} / self.getBoundsNormalized().size.{axis}
    self.setScale({{scale.x * ratio, scale.y{height}, scale.z * ratio}})
    self.setLuaScript("")
  end, function() return not self.spawning and not self.loading_custom end)
end
"""


class DeckSheet(NamedTuple):
    """`key` is unique in a saved object. With `own_backs`, `back` is a sheet laid out like `face`."""

    key: int
    face: str
    back: str
    columns: int
    rows: int
    own_backs: bool


class DeckCard(NamedTuple):
    """A card, whose picture is in a `slot` of a sheet."""

    name: str
    sheet: DeckSheet
    slot: int


def cached_file(data: bytes, suffix: str) -> tuple[str, str]:
    """An address for an image or a model, and the file in the game's own folder that answers to it.

    A `file:` address would give away the user's name and folders. The game looks for a web address in
    its cache first, under the address's letters and digits, and no host can have a name in `.invalid`.
    It never refreshes that cache, so the address follows from the content.
    """
    url = f"http://printkit.invalid/{hashlib.sha256(data).hexdigest()[:16]}"
    name = "".join(filter(str.isalnum, url))
    return url, f"Mods/{'Models' if suffix == '.obj' else 'Images'}/{name}{suffix}"


def deck(name: str, cards: Sequence[DeckCard], shape: PieceShape) -> State:
    """Face down. The game has no deck of one, so that is a card."""
    scale = shape.height / UNIT / _CARD_HEIGHT
    outline = CARD_TYPES[shape.tabletop]
    states: list[State] = []
    sheets: State = {}
    for card in cards:
        sheet = {str(card.sheet.key): _sheet_state(card.sheet, outline)}
        state = _object("Card", card.name, scale)
        state.update(
            CardID=100 * card.sheet.key + card.slot, Hands=True, HideWhenFaceDown=True, CustomDeck=sheet
        )
        states.append(state)
        sheets |= sheet
    if len(states) == 1:
        whole: State = states[0] | {"Name": "CardCustom"}
    else:
        whole = _object("DeckCustom", name, scale) | {
            "HideWhenFaceDown": True,
            "DeckIDs": [state["CardID"] for state in states],
            "CustomDeck": sheets,
            "ContainedObjects": states,
        }
    whole["Transform"]["rotZ"] = 180
    return whole | _fitted(shape.width)


def _sheet_state(sheet: DeckSheet, outline: int) -> State:
    return {
        "FaceURL": sheet.face,
        "BackURL": sheet.back,
        "NumWidth": sheet.columns,
        "NumHeight": sheet.rows,
        # Otherwise the sheet's last card would be shown for every hidden one.
        "BackIsHidden": True,
        "UniqueBack": sheet.own_backs,
        "Type": outline,
    }


def tile_size(shape: PieceShape) -> tuple[float, float]:
    """What a tile's image covers. A hexagon lies in a square, since any other image stretches the tile."""
    return (shape.width, shape.width) if shape.tabletop == "hex" else (shape.width, shape.height)


def tile(name: str, images: Sequence[str], shape: PieceShape, thickness: float) -> State:
    """A flat piece in one of the game's own outlines. `images` are its front and any back."""
    outline = _TILE_TYPES[shape.tabletop]
    form = {"Type": outline, "Thickness": _thickness(thickness), "Stackable": False, "Stretch": True}
    return (
        _object("Custom_Tile", name, min(tile_size(shape)) / UNIT / _TILE_SHORT_SIDE)
        | {"HideWhenFaceDown": len(images) > 1, "CustomImage": _image(*images, CustomTile=form)}
        | _fitted(shape.width)
    )


def token(name: str, images: Sequence[str], shape: PieceShape, thickness: float) -> State:
    """Cut out by its image's transparency. A token has one image, so a back is its second state."""
    form = {
        "Thickness": _thickness(thickness),
        "MergeDistancePixels": 5,
        "StandUp": False,
        "Stackable": False,
    }
    scale = max(shape.width, shape.height) / UNIT / _TOKEN_LONG_SIDE
    sides = []
    for image in images:
        picture = {"CustomImage": _image(image, CustomToken=form)}
        sides.append(_object("Custom_Token", name, scale) | picture | _fitted(shape.width))
    if len(sides) == 1:
        return sides[0]
    return sides[0] | {"States": {"2": sides[1]}}


def figurine(name: str, images: Sequence[str], shape: PieceShape) -> State:
    """A standing figure. With one image, it shows that both ways."""
    state = _solid_object("Figurine_Custom", name, shape.height / UNIT / _FIGURINE_HEIGHT)
    return state | {"CustomImage": _image(images[0], images[-1])} | _fitted(shape.height, "y", solid=True)


def die(name: str, image: str, shape: PieceShape) -> State:
    """A cube, whose image follows the game's template."""
    return (
        _solid_object("Custom_Dice", name, shape.size / UNIT / _DIE_EDGE)
        | {"CustomImage": _image(image, CustomDice={"Type": 1}), **_values(shape, _DIE_TURNS)}
        | _fitted(shape.width, solid=True)
    )


def model_die(name: str, image: str, model: str, shape: PieceShape, solid: Solid) -> State:
    """A model is in the game's own units, so it needs no fitting."""
    # A die of four faces has none on top, and counts the one that it lies on.
    way = -1 if len(solid.faces) == 4 else 1
    turns = []
    for face in range(len(solid.faces)):
        # The game mirrors a model's x, and then turns it about z before x.
        x, y, z = (way * value for value in solid.normal(face))
        about = math.atan2(-z, math.hypot(x, y)), math.atan2(-x, y)
        turns.append([round(math.degrees(turn), 2) for turn in about])
    mesh = {"MeshURL": model, "DiffuseURL": image, "NormalURL": "", "ColliderURL": model}
    return (
        _solid_object("Custom_Model", name, shape.size / UNIT)
        | {"CustomMesh": mesh | {"Convex": True, "MaterialIndex": 0, "TypeIndex": 2}}
        | _values(shape, turns)
    )


def _values(shape: PieceShape, turns: Sequence[Sequence[float]]) -> State:
    turned = zip(shape.faces, turns, strict=True)
    return {
        "RotationValues": [
            {"Value": str(face), "Rotation": {"x": x, "y": 0, "z": z}} for face, (x, z) in turned
        ]
    }


def _solid_object(kind: str, name: str, scale: float) -> State:
    state = _object(kind, name, scale)
    state["Transform"]["scaleY"] = state["Transform"]["scaleX"]
    return state


def bag(name: str, contents: Sequence[State]) -> State:
    """A bag that gives out its contents in this order."""
    # The last one in is the first one out.
    return _object("Bag", name, 1) | {
        "ColorDiffuse": {"r": 0.7, "g": 0.4, "b": 0.1},
        "ContainedObjects": list(reversed(contents)),
    }


def saved_object(title: str, things: Sequence[tuple[State, float]]) -> str:
    """`things` are laid in a row, each with its width."""
    widths = [max(width / UNIT, _BAG_WIDTH) + 1 for _, width in things]
    guids = itertools.count(0xA00001)
    left = -sum(widths) / 2
    states = []
    for (state, _), width in zip(things, widths, strict=True):
        place = state["Transform"] | {"posX": round(left + width / 2, 3)}
        states.append(_numbered(state | {"Transform": place}, guids))
        left += width
    return json.dumps({"SaveName": title, "GameMode": title, "ObjectStates": states}, indent=1) + "\n"


def _numbered(state: State, guids: Iterator[int]) -> State:
    copy = {"GUID": f"{next(guids):06x}", **state}
    if "ContainedObjects" in state:
        copy["ContainedObjects"] = [_numbered(inner, guids) for inner in state["ContainedObjects"]]
    if "States" in state:
        copy["States"] = {key: _numbered(other, guids) for key, other in state["States"].items()}
    return copy


def _object(kind: str, name: str, scale: float) -> State:
    place = {"posX": 0, "posY": 2, "posZ": 0, "rotX": 0, "rotY": 180, "rotZ": 0}
    return {
        "Name": kind,
        # The space, which has no width, keeps the game from reading [b] as markup.
        "Nickname": name.replace("[", "[\u200b"),
        "Transform": place | {"scaleX": round(scale, 5), "scaleY": 1, "scaleZ": round(scale, 5)},
        "ColorDiffuse": {"r": 1, "g": 1, "b": 1},
        "Locked": False,
        "Grid": True,
        "Snap": True,
        "Autoraise": True,
        "Sticky": True,
        "Tooltip": True,
    }


def _image(front: str, back: str = "", **form: State) -> State:
    return {"ImageURL": front, "ImageSecondaryURL": back, "ImageScalar": 1, "WidthScale": 0, **form}


def _fitted(size: float, axis: str = "x", *, solid: bool = False) -> State:
    return {"LuaScript": _FIT.format(size=size / UNIT, axis=axis, height=" * ratio" * solid)}


def _thickness(millimetres: float) -> float:
    return round(max(millimetres / UNIT, _THINNEST), 3)


def solid_obj(solid: Solid, pictured: Sequence[Polygon]) -> str:
    """A die as a Wavefront OBJ model.

    `pictured` is where each face's corners are in the texture, as shares from its top left.
    """
    lines = [_line("v", corner) for corner in solid.corners]
    for corners in pictured:
        lines += [_line("vt", (across, 1 - down)) for across, down in corners]
    lines += [_line("vn", solid.normal(face)) for face in range(len(solid.faces))]
    for face, loop in enumerate(solid.faces):
        points = [f"{corner + 1}/{face * len(loop) + at + 1}/{face + 1}" for at, corner in enumerate(loop)]
        # The format wants them anticlockwise.
        lines += [f"f {points[0]} {points[at + 1]} {points[at]}" for at in range(1, len(loop) - 1)]
    return "\n".join([*lines, ""])


def _line(verb: str, numbers: Sequence[float]) -> str:
    return " ".join([verb, *(f"{number:z.6f}" for number in numbers)])
