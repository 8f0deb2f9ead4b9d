import pytest

from blether.admin import backups
from blether.config.settings import Backups
from blether.errors import StoreError
from blether.store.database import Database
from tests.running.test_main_job import LOG, ask, seated
from tests.support.databases import stored_texts, teach
from tests.support.program import eventually

NOW, DAY = 1_800_000_000, 86400


@pytest.fixture
def settings(tmp_path):
    return Backups(folder=tmp_path / "new" / "backups", keep=3)


def test_one_is_made_each_interval_and_only_so_many_stay(database, settings):
    teach(database, ["hello"])
    first = backups.rotate(database, settings, NOW)
    (mine := settings.folder / "2020-01-01.db").touch()
    made = [backups.rotate(database, settings, NOW + half * DAY / 2) for half in range(1, 7)]
    assert made[::2] == [None] * 3
    assert set(settings.folder.iterdir()) == {mine, *made[1::2]} and first not in made
    with Database(str(made[-1])) as copy:
        assert stored_texts(copy) == ["hello"]


def test_none_outlives_the_promise_after_a_pause_or_a_change_of_the_clock(database, settings):
    for now in (NOW, NOW + 3 * DAY, NOW - 400 * DAY):
        assert [backups.rotate(database, settings, now)] == list(settings.folder.iterdir())


def test_while_backups_fail_the_last_good_one_stays(database, settings, monkeypatch):
    backups.rotate(database, settings, NOW)
    last = backups.rotate(database, settings, NOW + DAY)

    def fail(*_):
        raise StoreError("the disk is full")

    monkeypatch.setattr(backups, "back_up", fail)
    with pytest.raises(StoreError):
        backups.rotate(database, settings, NOW + 9 * DAY)
    assert list(settings.folder.iterdir()) == [last]


def test_the_bot_makes_them_and_tells_how_long_they_last(blether, ngircd):
    blether.configure(ngircd.port, top={"backups": {"folder": "copies", "interval": "12h", "keep": 6}})
    blether("import", "-", stdin=LOG)
    blether.start()
    eventually(lambda: "backed up" in blether.log)
    assert ask(seated(ngircd), "!privacy").endswith("in my backups for up to 3 days.")
    blether.stop()
    (copy,) = (blether.folder / "copies").iterdir()
    assert blether.stored("--from", copy) == ["lighthouses blink all night"]


@pytest.mark.parametrize("value", [None, True, "copies"])
def test_a_setting_with_no_folder_does_not_pass_for_a_working_one(blether, value):
    blether.configure(top={"backups": value})
    assert "backups: " in blether.refusal("check")
