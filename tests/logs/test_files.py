import bz2
import glob
import gzip
import io
import lzma
import os
import random
import shlex
import threading
from collections import Counter
from datetime import date, timedelta

import pytest

from blether.errors import LogError
from blether.logs.files import find_logs
from blether.logs.options import UNDECODABLE, Options
from blether.logs.reader import read

LOG = "[12:00] <Nell> café\n[12:01] <kip> yes\n".encode()


def texts(path):
    return [m.text for log in find_logs([str(path)], "#chat") for m in read(log, Options(), Counter()).messages]


def fill(folder, names):
    for name in names.split():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(LOG)


@pytest.mark.parametrize("packer", [gzip, bz2, lzma])
def test_archives(load, packer):
    packed = packer.compress(LOG * 3000)
    result = load(packed)
    assert result.texts == ["café", "yes"] * 3000
    assert result.log.position == result.log.size == len(packed)
    for damaged in (packed[:-9], packed[:30] + bytes(20) + packed[50:]):
        with pytest.raises(LogError, match=r"chat\.log: .*cut short or corrupt"):
            load(damaged)


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(LOG))))
    assert texts("-") == ["café", "yes"]


def test_named_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[LOG], daemon=True).start()
    assert texts(tmp_path / "pipe") == ["café", "yes"]


def test_encodings(load):
    result = load(LOG.decode().encode("latin-1"))
    assert (result.texts, result.skipped) == (["yes"], {UNDECODABLE: 1})
    for encoding in ("latin-1", "utf-16"):
        assert load(LOG.decode().encode(encoding), encoding=encoding).texts == ["café", "yes"]
    with pytest.raises(LogError, match="--encoding klingon"):
        load(LOG, encoding="klingon")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(random.Random(1).randbytes(5000), "binary"), (b"SQLite format 3\0", "cannot be read"),
     (b"x" * 2_000_000, "longer than"), (LOG.decode().encode("utf-16"), "--encoding utf-16")],
    ids=["noise", "database", "endless", "utf-16"],
)  # fmt: skip
def test_refusals(load, content, cause):
    with pytest.raises(LogError, match=cause):
        load(content)


def test_a_crash_leaves_a_readable_log(load):
    assert load(LOG + bytes(4096) + LOG).texts == ["café", "yes"] * 2


@pytest.mark.parametrize("content", ["", "\n \n", "\ufeff"])
def test_empty_file(load, content):
    assert load(content).messages == []


def test_missing_file(tmp_path):
    with pytest.raises(LogError, match=r"gone\.log: .*No such file"):
        texts(tmp_path / "gone.log")


@pytest.mark.parametrize(
    "names",
    [
        "2021-03-05.log 2021-03-06.log.gz",
        "libera/#tea/2021-03-05.log libera/#tea/2021-03-06.log",
        "#2600.20210305.log #2600.20210306.log",
        "2020/12/31/#ubuntu.txt 2021/01/01/#ubuntu.txt",
        "#tea.log #tea.log.1 #tea.log.2.gz",
        "tea.log tea.log.05Mar2021 tea.log.06Mar2021 tea.log.yesterday",
        "#tea.log #tea.log-20210305.gz",
        "tea/tea-2021-03-05.log tea/tea-2021-03-06.log",
        "books/a.txt poems/b.txt",
        "new.log old.log",
    ],
)
def test_a_folder_of_one_conversation(tmp_path, names):
    fill(tmp_path, f"{names} .DS_Store")
    os.mkfifo(tmp_path / "in")
    assert [log.name for log in find_logs([str(tmp_path)], "#chat")] == [str(tmp_path / n) for n in names.split()]


@pytest.mark.parametrize(
    ("wanted", "other"),
    [
        ("libera/#chat.log", "libera/#cake.log"),
        ("libera/#chat.log", "libera/alice.log"),
        ("libera/#chat.log", "oftc/#chat.log"),
        ("irc.libera.#chat.weechatlog", "irc.libera.alice.weechatlog"),
        ("libera/#chat/2021-03-05.log libera/#chat/2021-03-06.log", "libera/alice/2021-03-05.log"),
        ("#chat.Libera.20210305.log", "#chat-de.Libera.20210305.log"),
        ("example.net/#chat/out", "example.net/out"),
        ("Channels/#chat/2021-03-05.txt", "Queries/alice/2021-03-05.txt"),
        ("2020/12/31/#chat.txt 2021/01/01/#chat.txt", "2021/01/01/#cake.txt"),
        ("chat/chat-2021-03-05.log", "cake/cake-2021-03-05.log"),
        ("chat.log", "nell.log"),
    ],
)
def test_a_mixed_folder_is_refused_with_a_way_to_name_the_wanted_files(tmp_path, wanted, other):
    fill(tmp_path, f"{wanted} {other}")
    with pytest.raises(LogError, match="several channels") as refusal:
        find_logs([str(tmp_path)], "#chat")
    [advice] = shlex.split(str(refusal.value).partition("such as: ")[2])
    assert sorted(glob.glob(advice)) == [str(tmp_path / name) for name in wanted.split()]  # noqa: PTH207
    assert len(find_logs([str(tmp_path / name) for name in (wanted.split()[0], other)], "#chat")) == 2


def test_years_of_daily_files_keep_their_order_and_dates(tmp_path):
    days = [date(2019, 12, 25) + timedelta(days) for days in range(0, 1000, 7)]
    fill(tmp_path, " ".join(f"{day:%Y/%m/%d}/#chat.txt" for day in days))
    firsts = [next(read(log, Options(), Counter()).messages) for log in find_logs([str(tmp_path)], "#chat")]
    assert [date.fromtimestamp(message.time) for message in firsts] == days


def test_a_folder_with_only_a_query_is_refused(tmp_path):
    fill(tmp_path, "nell/2021-03-05.log")
    with pytest.raises(LogError, match="private"):
        find_logs([str(tmp_path / "nell")], "#chat")


@pytest.mark.parametrize("logs", ["#chat_20210305.log #chat_20210306.log", "2021/03/05.txt 2021/03/06.txt"])
def test_what_is_kept_beside_logs_is_left_out(tmp_path, logs):
    fill(tmp_path, f"{logs} README.md 2021/LICENSE index.html logo-2021.png")
    (tmp_path / "notes.txt").write_text("Rotate these every year.\n")
    others = []
    assert [log.name for log in find_logs([str(tmp_path)], "#chat", others)] == [
        str(tmp_path / n) for n in logs.split()
    ]
    assert len(others) == 5


def test_a_quiet_day_does_not_make_a_channel_a_query(tmp_path):
    fill(tmp_path, "harbour/2021-03-05.log")
    (tmp_path / "harbour/2021-03-06.log").write_text("[12:00] <Harbour> high tide at six\n")
    assert texts(tmp_path / "harbour") == ["café", "yes", "high tide at six"]


def test_a_change_of_nick_does_not_make_a_query_a_channel(tmp_path):
    fill(tmp_path, "nell/2021-03-05.log")
    (tmp_path / "nell/2021-03-06.log").write_bytes(LOG + b"[12:02] <kip|away> bye\n[12:03] <Nell_> bye\n")
    with pytest.raises(LogError, match="private"):
        texts(tmp_path / "nell")


def test_a_folder_of_several_discord_channels_is_refused(tmp_path):
    for name in ("tea [123456789012345678]", "cake [123456789012345679]"):
        (tmp_path / f"Harbour - {name}.json").write_text("{}")
    with pytest.raises(LogError, match="several channels"):
        texts(tmp_path)
