"""The playability checks that are too slow for a build: trial games, and the other player counts."""

from printkit.core.errors import Finding, InputError
from printkit.design.model import Design
from printkit.games.analysis.playability import as_warnings, judged, unreadable, variant_findings
from printkit.games.engine import Game, for_players
from printkit.games.registry import engine_of, script_name
from printkit.games.simulation.lineup import Match

_GAMES = 12
_SEED = 1
# Of a wider range of players, only the ends are checked.
_COUNTS = 8


def playability_findings(design: Design) -> list[Finding]:
    """What `check` finds by trial games, and at the other numbers of players."""
    if script_name(design):
        return []
    findings = variant_findings(design, _reason_and_play)
    if any(finding.level == "error" for finding in findings):
        return findings
    main = next(iter(engine_of(design).variants.values()))
    least, most = design.player_range
    for players in range(least, most + 1) if most - least < _COUNTS else (least, most):
        try:
            found = judged(main, for_players(design, players), lambda game: game.findings())
        except InputError as error:
            found = [unreadable(error)]
        findings += as_warnings(found, f"with --players {players}", findings)
    return findings


def _reason_and_play(game: Game) -> list[Finding]:
    findings = game.findings()
    if any(finding.level == "error" for finding in findings):
        return findings
    try:
        match = Match(game, [next(iter(game.bots))] * game.design.players, _SEED)
        return findings + game.trial_findings(map(match.outcome, range(_GAMES)))
    except InputError as error:
        return [
            *findings,
            Finding("warning", error.place, f"no trial game was played: {error.message}", "no-trial-game"),
        ]
