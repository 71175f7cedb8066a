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
    """With a preset, only the components that its product can be."""
    preset = build.settings.preset
    if preset:
        build.note(*presets.left_out(preset, (stack.component for stack in build.stacks if stack.component)))
    dpi = presets.DPI if preset else build.settings.dpi
    names = FileNames("png")
    pieces: list[dict[str, Any]] = []
    for faces in distinct_faces(build):
        if preset and not preset.place(faces.component.shape):
            continue
        files = {
            fingerprint: names.new(faces.stem(*first)) for fingerprint, first in faces.distinct().items()
        }
        _write_images(build, folder, faces, list(files.values()), dpi)
        for variant in faces.variants:
            entry = {
                "component": faces.component.name,
                "lang": faces.lang,
                "id": variant.item.id,
                "copies": variant.copies,
                "images": [files[fingerprint].removeprefix("png/") for fingerprint in variant.fingerprints],
            }
            pieces.append(entry)
    if pieces:
        index = msgspec.json.encode({"format": FORMAT, "dpi": dpi, "pieces": pieces})
        folder.write("png/index.json", msgspec.json.format(index, indent=1) + b"\n")


def _write_images(
    build: BuildPlan, folder: OutputFolder, faces: DistinctFaces, names: list[str], dpi: int
) -> None:
    preset, bleed = build.settings.preset, build.settings.sheet_options(faces.component).bleed
    sides = faces.distinct().values()
    if preset:
        pages = (_for_product(faces, variant, side, preset) for variant, side in sides)
    else:
        pages = (_with_bleed(faces, variant, side, bleed) for variant, side in sides)
    has_clear_corners = not preset and not faces.painter.outline.fills_box(bleed)
    images = png.files(pages, dpi, transparent=has_clear_corners)
    # Progress is counted in pieces, which are shared out over the images.
    pieces = sum(variant.copies for variant in faces.variants)
    for done, (name, data) in enumerate(zip(names, images, strict=True)):
        folder.write(name, data)
        build.advance(pieces * (done + 1) // len(names) - pieces * done // len(names))


def _with_bleed(faces: DistinctFaces, variant: Variant, side: int, bleed: float) -> Page:
    outline = faces.sides[side].outline
    return face_page(
        faces.draw(variant, side),
        outline.width + 2 * bleed,
        outline.height + 2 * bleed,
        geometry.translation(bleed, bleed),
        None if faces.painter.outline.fills_box(bleed) else outline.grown(bleed),
    )


def _for_product(faces: DistinctFaces, variant: Variant, side: int, preset: Preset) -> Page:
    """The art runs to the image's edges, whatever the design's own bleed."""
    place = preset.place(faces.component.shape, back=bool(side))
    assert place is not None
    return face_page(faces.draw(variant, side), *preset.size, place)
