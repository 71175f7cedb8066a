"""Is a design sound?"""

from collections.abc import Sequence
from typing import Literal, TypedDict

from printkit.analysis.color_blindness import color_findings
from printkit.design.expectations import check_expectations
from printkit.drawing.edition import Edition
from printkit.loading.loader import DesignSource, as_design
from printkit.outputs.booklets import check_booklets
from printkit.proofing.faces import check_faces
from printkit.simulation.trials import playability_findings


class FindingRecord(TypedDict):
    level: Literal["error", "warning"]
    where: str
    message: str


class Verdict(TypedDict):
    design: str
    ok: bool
    findings: list[FindingRecord]


def check(design: DesignSource, *, lang: str | Sequence[str] | None = None) -> Verdict:
    """Composition, playability, colours, faces and booklets. `ok` means that no finding is an error."""
    design = as_design(design)
    languages = design.pick_languages(lang)
    findings = [notice for code in languages for notice in design.notices.get(code, ())]
    findings += check_expectations(design)
    if design.rules.get("engine"):
        findings += playability_findings(design)
    findings += color_findings(design)
    # Faces and booklets show the same art, which is then read only once.
    edition = Edition(design, languages[0])
    findings += check_faces(design, languages, beside=edition)
    findings += check_booklets(design, languages, beside=edition)
    ordered = sorted(dict.fromkeys(findings), key=lambda finding: finding.level != "error")
    return {
        "design": design.name,
        "ok": all(finding.level != "error" for finding in ordered),
        "findings": [
            {"level": level, "where": where, "message": message} for level, where, message in ordered
        ],
    }
