"""`simulate --records`: the balance report of games that people played."""

from collections import Counter
from pathlib import Path

from printkit.core.errors import InputError, counted
from printkit.core.units import Words
from printkit.design.model import Design
from printkit.games.live.record import PERSON, Record, check_rules, read_record, replay, seat_players
from printkit.games.scripted.script import read_rules_file
from printkit.games.simulation.cards import grouping_fields
from printkit.games.simulation.lineup import Lineup
from printkit.games.simulation.simulating import Simulation, summary
from printkit.games.simulation.tally import GameTally

# For a seat that had people in some games and bots in others.
_VARIOUS = "various"
_CAUSES_SHOWN = 3


def report_on_records(
    design: Design, folder: Path, *, variant: str | None, players: int | None, by: Words | None, trust: bool
) -> Simulation:
    """Of the finished games with the commonest variant and number of players. The others are named."""
    read_rules_file(design, trust)
    left_out: list[str] = []
    records: dict[Path, Record] = {}
    for path in sorted(folder.glob("*.json")):
        try:
            record = read_record(path)
            check_rules(design, record, path, trust)
        except InputError as error:
            left_out.append(f"{path.name} is left out: {error.message}")
        else:
            records[path] = record
    wanted = _commonest_kind(list(records.values()), variant, players)

    tally = GameTally()
    lineups: dict[tuple[str, ...], Lineup] = {}
    counted_games: dict[object, Path] = {}
    for path, record in records.items():
        game = (record.seed, tuple(record.choices))
        try:
            if _kind(record) != wanted:
                kind = f"{record.variant} for {counted(len(record.seats), 'player')}"
                raise InputError(path.name, f"it is {kind}. Choose with --variant and --players.")
            if game in counted_games:
                raise InputError(path.name, f"it is the same game as {counted_games[game].name}.")
            seated = tuple(seat.player for seat in record.seats)
            if seated not in lineups:
                lineups[seated] = seat_players(design, record.variant, seated, record.seed, trust)
            played = replay(lineups[seated], record, path)
            if played is None:
                raise InputError(path.name, "the game has not ended.")
        except InputError as error:
            left_out.append(f"{path.name} is left out: {error.message}")
            continue
        counted_games[game] = path
        tally.add([played._replace(number=tally.games)])
    if not tally.games:
        causes = " ".join(left_out[:_CAUSES_SHOWN]) or "Save some there with play --save."
        raise InputError(f"--records {folder}", f"there is no finished game of this design. {causes}")

    lineup = next(iter(lineups.values()))
    seats = []
    for seat in range(lineup.design.players):
        names = {records[path].seats[seat].player for path in counted_games.values()}
        seats.append(names.pop() if len(names) == 1 else _VARIOUS)
    result = summary(lineup._replace(bots=tuple(seats)), tally, 1, grouping_fields(lineup.design, by))
    result["records"] = [path.name for path in counted_games.values()]
    result["warnings"] += left_out
    if PERSON in seats or _VARIOUS in seats:
        # Each names bots to try it with.
        result["suggestions"] = []
    return result


def _kind(record: Record) -> tuple[str, int]:
    return record.variant, len(record.seats)


def _commonest_kind(
    records: list[Record], variant: str | None, players: int | None
) -> tuple[str, int] | None:
    kinds: Counter[tuple[str, int]] = Counter()
    for record in records:
        is_of_variant = variant is None or record.variant.lower() == variant.strip().lower()
        if is_of_variant and players in (None, len(record.seats)):
            kinds[_kind(record)] += record.finished
    return kinds.most_common(1)[0][0] if kinds else None
