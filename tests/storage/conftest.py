import pytest

from pauchok.engine.running.tasks import Play


@pytest.fixture
def played(monkeypatch):
    """Each player and deal that is really played."""
    log, work = [], Play.work

    def noting(task, deals, stop):
        log.extend((task.player.name, deals.name(index)) for index in range(len(deals)))
        return work(task, deals, stop)

    monkeypatch.setattr(Play, "work", noting)
    return log
