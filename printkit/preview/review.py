"""The slow part of a preview, as a program: a `Subject` in, findings and statistics out, both as JSON."""

import json
import os
import sys
from typing import Any

import msgspec

from printkit.building.check import check
from printkit.games.analysis.stats import stats
from printkit.games.reports.stats import stats_sections
from printkit.preview.subject import Subject, findings_of


def review(subject: Subject) -> dict[str, Any]:
    findings: list[Any]
    statistics = {}
    try:
        design = subject.load()
        for lang in design.pick_languages(subject.lang):
            statistics[lang] = [section._asdict() for section in stats_sections(stats(design, lang=lang))]
        findings = check(design, lang=subject.lang, **subject.pdf_options)["findings"]
    except Exception as error:
        findings = [found._asdict() for found in findings_of(error)]
    return {"findings": findings, "statistics": statistics}


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(5)
    asked = msgspec.convert(json.load(sys.stdin), Subject)
    json.dump(review(asked), sys.stdout)
