"""A game in progress for the page. Its rules run on a thread, which waits while a person chooses."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from printkit.core.errors import InputError
from printkit.games.live.record import Record, Recorder, Stop, Undo
from printkit.games.simulation.lineup import Lineup
from printkit.games.view import Choice, Describe, Phrase, Player, View, Viewer, phrase

# Seconds from one move of a bot to the next, so that people can follow them.
USUAL_PACE = 0.9
_THINKING_SECONDS = 0.8
_ENTRIES_SHOWN = 80
_THINGS_IN_AN_ENTRY = 16


class Moment(NamedTuple):
    """What one viewer sees now. `turn` is None while another seat chooses in secret, and at the end.

    `log` has the latest entries, of `log_length` in all. `own_choices` counts those that the viewer has made.
    """

    view: View
    turn: int | None
    log: list[Phrase]
    log_length: int
    own_choices: int
    can_undo: bool
    winners: tuple[int, ...] | None


class LiveGame(Recorder):
    """Plays its record again and goes on from there. Any thread may read `moments` and call its methods."""

    thinking_time = _THINKING_SECONDS

    def __init__(
        self, lineup: Lineup, record: Record, path: Path | None, announce: Callable[[], None]
    ) -> None:
        """`announce` is called whenever there is something new to see."""
        super().__init__(record, path)
        self.lineup = lineup
        self.pace = USUAL_PACE
        self.moments: dict[Viewer, Moment] = {}
        # What ended the game early, and what keeps it from being saved.
        self.fault: Exception | None = None
        self.save_fault: InputError | None = None
        self._announce = announce
        self._logs: dict[Viewer, list[Phrase]] = {viewer: [] for viewer in (*self.people, None)}
        # By seat: the number of each of its choices, and the game's count at its last roll or reveal.
        self._choices_of: dict[Viewer, list[int]] = {viewer: [] for viewer in self._logs}
        self._last_reveal: dict[Viewer, int] = dict.fromkeys(self._logs, 0)
        # The number of the last open choice that a person made. Nobody else may undo past it.
        self._last_open_choice = 0
        self._final_views: dict[Viewer, View] = {}
        self._changed = threading.Condition()
        self._waiting: Choice | None = None
        self._answer: int | None = None
        self._is_stopped = False

    def start(self) -> None:
        """Returns once there is a table to show, or a fault."""
        threading.Thread(target=self._run, daemon=True).start()
        with self._changed:
            self._changed.wait_for(lambda: self.moments or self.fault)

    def stop(self) -> None:
        """From now on it changes neither its record nor the file."""
        with self._changed:
            self._is_stopped = True
            self._changed.notify_all()

    def answer(self, seat: int, own_choices: int, index: int) -> bool:
        """False unless that seat is being asked, after so many choices: a second click does nothing."""
        with self._changed:
            choice = self._waiting
            if choice is None or choice.seat != seat or not 0 <= index < choice.size:
                return False
            if own_choices != len(self._choices_of[seat]):
                return False
            self._waiting = None
            self._answer = index
            self._changed.notify_all()
            return True

    def asked_seat(self) -> int | None:
        """The person who has to choose now, if any."""
        return next((viewer for viewer, moment in self.moments.items() if moment.view.question), None)

    def has_secrets(self, seat: int) -> bool:
        """Might that seat's screen show what others must not see? Options alone can, in a `game.py`."""
        moments = self.moments
        zones = moments[seat].view.zones
        return bool(self.lineup.rules) or not zones or zones != moments[None].view.zones

    def can_undo(self, seat: int) -> bool:
        """A person may take back a choice until another has made an open one."""
        own_choices = self._choices_of.get(seat)
        return bool(own_choices and own_choices[-1] >= self._last_open_choice)

    def latest_chooser(self) -> int | None:
        """The person who chose last, if any has."""
        with self._changed:
            return next((seat for seat, _, _ in reversed(self.record.choices) if seat in self.people), None)

    def without_last_choice(self, seat: int) -> Record:
        """The record as it was before that seat's last choice, with the undo noted. Stop the game first."""
        at = max(number for number, choice in enumerate(self.record.choices) if choice[0] == seat)
        undos = [replace(undo, at=min(undo.at, at)) for undo in self.record.undos]
        undos.append(Undo(seat, at, after_reveal=self._last_reveal[seat] > at))
        return replace(self.record, choices=self.record.choices[:at], undos=undos, finished=False)

    def save(self) -> None:
        """A full disk must not end the game, so the page is told instead."""
        with self._changed:
            if self._is_stopped:
                return
            try:
                super().save()
                self.save_fault = None
            except InputError as error:
                self.save_fault = error

    # All below runs on the game's thread.

    def _run(self) -> None:
        try:
            played = self.play(self.lineup)
            self.record.finished = True
            self.save()
            self._publish(self._final_views.__getitem__, None, winners=played.winners)
        except Stop:
            return
        except Exception as error:
            with self._changed:
                self.fault = error
                self._changed.notify_all()
            self._announce()

    def choose(self, choice: Choice) -> int:
        self._tell_undos()
        number = self.position
        index = super().choose(choice)
        if choice.seat in self.people:
            self._choices_of[choice.seat].append(number)
            if not choice.secret:
                self._last_open_choice = number
        return index

    def new_choice(self, choice: Choice) -> int:
        if choice.decide is None:
            self._publish(choice.describe, choice.seat, choice=choice)
            index = self._wait_for_person()
        else:
            shown_at = time.monotonic()
            self._publish(choice.describe, None if choice.secret else choice.seat)
            index = choice.decide()
            if not choice.secret:
                self._wait(shown_at + self.pace - time.monotonic())
        with self._changed:
            if self._is_stopped:
                raise Stop
            self.record.choices.append((choice.seat, index, choice.size))
            self.save()
        return index

    def _wait_for_person(self) -> int:
        with self._changed:
            self._changed.wait_for(lambda: self._answer is not None or self._is_stopped)
            index = self._answer
            self._answer = None
        if index is None:
            raise Stop
        return index

    def _wait(self, seconds: float) -> None:
        with self._changed:
            if self._changed.wait_for(lambda: self._is_stopped, max(seconds, 0)):
                raise Stop

    def pause(self, describe: Describe, seat: int, beats: float = 1.0) -> None:
        # What came before the first table that is shown has been seen already, or is in the log.
        if self.moments and self.pace:
            self._publish(describe, seat)
            self._wait(beats * self.pace)

    def finish(self, describe: Describe) -> None:
        self._final_views = {viewer: describe(viewer) for viewer in self._logs}

    def tell(
        self,
        news: Callable[[Viewer], Phrase | None],
        *,
        reveals: bool = False,
        known_to: int = 0,
        replaces: bool = False,
    ) -> None:
        for viewer, log in self._logs.items():
            entry = news(viewer)
            if entry is None:
                continue
            if reveals and viewer is not None and not known_to >> viewer & 1:
                self._last_reveal[viewer] = self.position
            if replaces:
                log[-1] = entry
            elif log and _continues(log[-1], entry):
                log[-1] = phrase(entry.key, things=log[-1].values["things"] + entry.values["things"])
            else:
                log.append(entry)

    def _tell_undos(self) -> None:
        for undo in self.record.undos:
            if undo.at == self.position:
                entry = phrase(
                    "undid_after_reveal" if undo.after_reveal else "undid", player=Player(undo.seat)
                )
                for log in self._logs.values():
                    log.append(entry)

    def _publish(
        self,
        describe: Describe,
        turn: int | None,
        *,
        choice: Choice | None = None,
        winners: tuple[int, ...] | None = None,
    ) -> None:
        """`choice` is one that a person now has to make."""
        moments = {}
        for viewer, log in self._logs.items():
            is_hidden = choice is not None and choice.secret and viewer != turn
            moments[viewer] = Moment(
                view=describe(viewer),
                turn=None if is_hidden else turn,
                log=log[-_ENTRIES_SHOWN:],
                log_length=len(log),
                own_choices=len(self._choices_of[viewer]),
                can_undo=viewer is not None and self.can_undo(viewer),
                winners=winners,
            )
        with self._changed:
            self.moments = moments
            self._waiting = choice
            self._changed.notify_all()
        self._announce()


def _continues(last: Phrase, entry: Phrase) -> bool:
    """Cards that are dealt one by one make one entry, and so do several dice."""
    if last.key != entry.key or list(entry.values) != ["things"]:
        return False
    return len(last.values["things"]) < _THINGS_IN_AN_ENTRY
