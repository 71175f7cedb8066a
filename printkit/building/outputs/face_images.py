"""`png/`: one image for each distinct face, with bleed, and an index of which pieces they make."""

from typing import Any

import msgspec

from printkit.building import presets
from printkit.building.outputs.distinct_faces import (
    DistinctFaces,
    FileNames,
    Variant,
    distinct_faces,
    face_page,
)
from printkit.building.plan import BuildPlan
from printkit.building.presets import Preset
from printkit.core.output_folder import OutputFolder
from printkit.graphics import geometry
from printkit.graphics.formats import png
from printkit.graphics.scene import Page

FORMAT = 1


def write_faces(build: BuildPlan, folder: OutputFolder) -> None:
    preset = build.settings.preset
    if preset:
        build.note(*presets.left_out(preset, (stack.component for stack in build.stacks if stack.component)))
    dpi, names = presets.DPI if preset else build.settings.dpi, FileNames("png")
    pieces: list[dict[str, Any]] = []
    for lot in distinct_faces(build):
        if preset and not preset.place(lot.component.shape):
            continue
        bleed, distinct = build.settings.sheet_options(lot.component).bleed, lot.distinct()
        files = {look: names.new(lot.stem(*first)) for look, first in distinct.items()}
        pages = (
            _for_product(lot, kind, side, preset) if preset else _with_bleed(lot, kind, side, bleed)
            for kind, side in distinct.values()
        )
        steps = sum(kind.copies for kind in lot.kinds)
        images = png.files(pages, dpi, transparent=not preset and not lot.faces.outline.fills_box(bleed))
        for done, (name, data) in enumerate(zip(files.values(), images, strict=True)):
            folder.write(name, data)
            build.advance(steps * (done + 1) // len(files) - steps * done // len(files))
        pieces += [
            {
                "component": lot.component.name,
                "lang": lot.lang,
                "id": kind.item.id,
                "copies": kind.copies,
                "images": [files[look].removeprefix("png/") for look in kind.looks],
            }
            for kind in lot.kinds
        ]
    if pieces:
        index = msgspec.json.encode({"format": FORMAT, "dpi": dpi, "pieces": pieces})
        folder.write("png/index.json", msgspec.json.format(index, indent=1) + b"\n")


def _with_bleed(lot: DistinctFaces, kind: Variant, side: int, bleed: float) -> Page:
    outline = lot.sides[side].outline
    return face_page(
        lot.draw(kind, side),
        outline.width + 2 * bleed,
        outline.height + 2 * bleed,
        geometry.translation(bleed, bleed),
        None if lot.faces.outline.fills_box(bleed) else outline.grown(bleed),
    )


def _for_product(lot: DistinctFaces, kind: Variant, side: int, preset: Preset) -> Page:
    """The art runs to the image's edges, whatever the design's own bleed."""
    place = preset.place(lot.component.shape, back=bool(side))
    assert place is not None
    return face_page(lot.draw(kind, side), *preset.size, place)
