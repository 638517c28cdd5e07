import threading

from harness.server import wait_until
from terrasweep.storage.sqlite import SqliteDatabase


def test_a_close_just_as_the_log_is_folded_does_not_hang(tmp_path, monkeypatch):
    database = SqliteDatabase(tmp_path)
    closer = threading.Thread(target=database.close, daemon=True)
    clear = database._has_written.clear

    def clear_during_a_close():
        closer.start()
        closer.join(0.2)  # It gets as far as waiting for this thread.
        clear()

    monkeypatch.setattr(database._has_written, "clear", clear_during_a_close)
    with database.writing():
        pass
    wait_until(database._is_closing.is_set)
    closer.join(10)
    assert not closer.is_alive()
