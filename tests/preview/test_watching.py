import os
import threading

from printkit.preview.watching import changes
from tests.preview.serving import PATIENCE


def test_polling_sees_two_saves_within_one_second(tmp_path, monkeypatch):
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", "1")
    table, stop = tmp_path / "cards.csv", threading.Event()
    table.touch()
    os.utime(table, (1000, 1000))
    giving_up = threading.Timer(PATIENCE, stop.set)
    giving_up.start()
    bursts = changes(tmp_path, stop)
    try:
        assert next(bursts) == set()
        for moment in (2000.1, 2000.8):
            os.utime(table, (moment, moment))
            assert next(bursts, None) == {table}
    finally:
        giving_up.cancel()
        bursts.close()
