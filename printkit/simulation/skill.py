"""Does skill pay? One strong bot among weak ones, in each seat in turn."""

from collections import Counter
from typing import NotRequired, TypedDict

from printkit.simulation.chance import FEWEST_GAMES, interval
from printkit.simulation.crew import Crew
from printkit.simulation.lineup import Lineup
from printkit.simulation.match import Estimate, figure

GAMES = 200


class Skill(TypedDict):
    """The win share of `bot`. Where no seat beats another, its mean of `metric` beside the weak bot's."""

    bot: str
    among: str
    games: int
    mean: float
    se: float | None
    low: NotRequired[float]
    high: NotRequired[float]
    metric: NotRequired[str]
    baseline: NotRequired[Estimate]


def measure_skill(
    crew: Crew, lineup: Lineup, games: int, until: float
) -> tuple[Skill, Counter[tuple[str, str]]]:
    """Also what `search` did with its options."""
    (strong, weak), players = lineup.skill_bots(), lineup.design.players
    mixed = lineup._replace(bots=(strong, *[weak] * (players - 1)), rotated=True)

    def measured(found: Estimate, games: int) -> Skill:
        return {"bot": strong, "among": weak, "games": games, "mean": found["mean"], "se": found["se"]}

    (tally,) = crew.play([(mixed, range(games))], until)
    together = "score_1" in tally.metrics and set(tally.winners) == {tuple(range(players))}
    if players > 1 and not (together and tally.games >= FEWEST_GAMES):
        skill = measured(tally.win_share(0), tally.games)
        skill["low"], skill["high"] = interval(skill["mean"], tally.games)
        return skill, tally.searched
    # The weak bot's games take next to no time, beside the strong one's.
    crew.expected = crew.done + tally.games
    (plain,) = crew.play([(lineup._replace(bots=(weak,) * players), range(tally.games))])
    metric = "score_1" if "score_1" in tally.metrics else next(iter(tally.metrics))
    skill = measured(figure(tally.metrics[metric]), tally.games)
    skill["metric"], skill["baseline"] = metric, figure(plain.metrics[metric])
    return skill, tally.searched
