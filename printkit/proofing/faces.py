"""Draws every face of a design, to find what would go wrong in print."""

from collections.abc import Iterable

from printkit.design.model import Design
from printkit.drawing.edition import Edition
from printkit.errors import Finding


def check_faces(design: Design, languages: Iterable[str], beside: Edition | None = None) -> list[Finding]:
    """Text that does not fit, missing characters, and art that is coarse or only partly supported."""
    findings: list[Finding] = []
    edition = beside
    for lang in languages:
        edition = Edition(design, lang, beside=edition)
        for name, component in design.components.items():
            faces = edition.faces(name)
            for item in component.items:
                for copy in faces.distinct_copies(item):
                    faces.draw_all(item, copy)
        findings += edition.findings
    return list(dict.fromkeys(findings))
