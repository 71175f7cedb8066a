"""The kinds of finding, as docs/reference/findings.md explains them, and the `allow` lists that name them."""

from collections.abc import Iterator

from printkit.core.errors import Finding, shorten, suggest
from printkit.design.model import Design
from printkit.faces.proofing.findings import allow_lists

CODES = """
art-hidden art-left-out
backs-off-paper bare-bleed booklet-differs booklet-fault booklet-legend booklet-markup
booklet-paper booklet-reference
borrowed-letters box-left-out
card-larger-than-cell card-never-fits cells-overlap code-page colours-alike cricut-sizes
date-format does-not-fit doubtful-row
each-of-text endless-game engine-cannot-read
font-forbids-embedding
guide-left-out
hidden-row
icon-at-cut idle-rule import-guess impossible-rule
language-left-out large-pdf layer-unseen lone-sign lost-text low-resolution
markup-off missing-character missing-file mixed-spelling
neither-yes-nor-no never-true no-effect no-items no-trial-game nothing-playable
placeholder preset-left-out preview-failed print-option
row-left-out row-not-chosen
slow-game solid-tint split-text stone-hides-card swallowed-rows
target-never-reached target-out-of-reach text-as-number text-at-cut text-collides text-hidden
text-overflow text-tiny text-unreadable tile-out-of-reach too-few-pieces translation-altered
translation-conflict translation-missing translation-stale translation-unreadable typed-line-break
unclosed-markup unknown-style unmet-expectation unreadable unused unused-count
wrong-language
""".split()


def unknown_codes(design: Design) -> Iterator[Finding]:
    """A warning for each entry of an `allow` list that accepts nothing."""
    for where, codes in allow_lists(design):
        for code in codes:
            if code not in CODES:
                message = f'no finding has the code "{shorten(code)}". {suggest(code, CODES, listed=0)}'
                yield Finding("warning", where.at("allow"), message, "no-effect")
