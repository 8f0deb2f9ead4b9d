"""What a network tells the bot besides plain lines: threads, deletions and kicks."""

import asyncio

import pytest

from blether.brain.buffer import Batch
from blether.chat import write_buffer
from blether.errors import StoreError
from blether.message import Deletion, Message
from tests.support.chat import ADMIN, ANN, BOB, person
from tests.support.databases import teach

PELLAM, ORRIN = person("pellam", "7"), person("orrin", "8")
RUDE = "the harbour master is a wretched goose"


def happen(chat, *events, channel="#chat"):
    """Messages and deletions that arrive in one read. Gives the bot's answers."""

    async def deliver():
        for event in events:
            (chat.bot.deleted if isinstance(event, Deletion) else chat.bot.hear)(channel, event)
        await chat.bot.responder.finish()

    before = len(chat.link.sent)
    chat.run(deliver())
    return [text for _, text in chat.link.sent[before:]]


def line(chat, speaker, text, id="aa", **fields):
    return Message(speaker, text, time=int(chat.now), id=id, **fields)


def deletion(chat, speaker, text=None, id="aa"):
    return Deletion(speaker, int(chat.now) - 900, text and id, text)


def test_a_reply_to_the_bot_is_a_call_and_is_answered_in_its_thread(chat):
    threads = []
    chat.link.send = lambda *_, reply_to, **__: threads.append(reply_to)
    happen(chat, line(chat, ANN, "is that so", "aa", addressee="bob"), line(chat, ANN, "hm", "bb", addressee="Blether"))
    happen(chat, line(chat, BOB, "!help", "cc"))
    assert threads == ["bb", "cc"]


def test_an_undecodable_line_is_answered_and_not_learned(chat):
    assert chat.say(ANN, "blether: un caf\ufffd au lait", "un th\ufffd")
    assert (chat.stored(), chat.buffer.skipped) == ([], {"undecodable": 2})


@pytest.mark.parametrize("typed", [RUDE, f"@orrin {RUDE}", f"@blether {RUDE}"])
@pytest.mark.parametrize("stored_first", [False, True])
def test_a_deleted_line_is_erased_wherever_it_has_got_to(chat, typed, stored_first):
    chat.say(ORRIN, RUDE.upper())
    chat.say(PELLAM, "wretched goose")
    chat.say(PELLAM, RUDE, channel="#other")
    if stored_first:
        happen(chat, line(chat, PELLAM, typed))
        assert len(chat.stored()) == 3
    happen(chat, *([] if stored_first else [line(chat, PELLAM, typed)]), deletion(chat, PELLAM, typed))
    assert chat.stored() == [RUDE.upper(), "wretched goose"]
    assert chat.stored("local/#other") == [RUDE]


@pytest.mark.parametrize(("who", "left"), [(PELLAM, ["old", "theirs", "after"]), (None, ["old", "after"])])
def test_a_time_out_or_a_cleared_chat_erases_the_latest_lines(start, database, who, left):
    chat = start(database)
    chat.say(PELLAM, "old")
    chat.now += 901
    chat.say(person("former_name", "7"), "stored")
    chat.say(ORRIN, "theirs")
    chat.stored()
    happen(chat, line(chat, PELLAM, "waiting"), deletion(chat, who), line(chat, PELLAM, "after", "bb"))
    assert chat.stored() == left


def test_a_reply_asked_for_just_after_a_deletion_does_not_draw_on_it(chat):
    chat.say(PELLAM, RUDE)
    assert "goose" in chat.ask(ORRIN, "!say goose")
    [answer] = happen(chat, deletion(chat, PELLAM, RUDE), line(chat, ORRIN, "!say goose", "bb"))
    assert "harbour" not in answer


def test_only_the_queued_replies_that_drew_on_a_deleted_line_are_dropped(chat):
    dropped = []
    chat.say(ORRIN, "the ferry leaves at dusk")
    chat.say(PELLAM, RUDE)
    chat.stored()
    chat.link.drop_queued = lambda target, sources=None: dropped.append(sources)
    chat.link.pause_queued = lambda target: dropped.append("pause") or (lambda: dropped.append("resume"))
    happen(chat, deletion(chat, PELLAM, RUDE))
    chat.stored()
    assert dropped == ["pause", {2}, {2}, "resume"]  # once for each channel


def test_a_reply_under_way_is_made_again_if_it_drew_on_a_deleted_line(chat):
    chat.say(PELLAM, RUDE)
    channel = chat.bot.channels["#chat"]
    compose, loop = channel.brain.compose, chat._runner.get_loop()

    async def delete():
        await channel.delete(deletion(chat, PELLAM, RUDE))

    def overtaken(*arguments):
        reply = compose(*arguments)
        asyncio.run_coroutine_threadsafe(delete(), loop).result()
        return reply

    channel.brain.compose = overtaken
    assert "harbour" not in chat.ask(ORRIN, "!say goose")


def test_a_deletion_waits_for_a_database_that_is_down_and_nothing_is_said_meanwhile(chat, monkeypatch):
    def down(*_):
        raise StoreError("the disk is full")

    chat.say(PELLAM, RUDE)
    chat.stored()
    dropped = []
    chat.link.drop_queued = lambda target, sources=None: dropped.append(sources)
    with monkeypatch.context() as patch:
        patch.setattr(write_buffer, "flush", down)
        patch.setattr(write_buffer, "_RETRY_SECONDS", 0)
        chat.say(PELLAM, "more of the same")
        [answer] = happen(chat, deletion(chat, PELLAM), line(chat, ORRIN, "!say goose"))
    assert ("cannot use my database" in answer, dropped) == (True, [None])
    chat.run(chat.buffer.flush())
    assert chat.stored() == []


def test_with_no_private_messages_privacy_commands_are_answered_in_the_channel(start):
    chat = start(cooldown=3, ignore=["ann"])
    chat.link.has_private_messages = False
    for speaker, texts in [
        (ANN, ["!optout"]),
        (BOB, ["!privacy", "!optout", "!optin", "!forgetme", "!forgetme confirm"]),
    ]:
        chat.say(speaker, *texts)
    assert [target for target, _ in chat.link.sent] == ["#chat"] * 6
    chat.say(BOB, *["!privacy"] * 20)
    assert [target for target, _ in chat.link.sent].count("#chat") == 6


def test_a_kick_outlasts_a_restart_until_an_admin_invites_the_bot(start, caplog):
    chat = start()
    chat.bot.kicked("#Chat")
    chat.stored()
    assert list(start(nick="neighbour").link.channels) == ["#chat", "#other"]
    restarted = start()
    assert list(restarted.link.channels) == ["#other"]
    assert "staying out of #chat after a kick" in caplog.text

    async def invite(speaker):
        restarted.bot.invited("#chat", speaker)
        await restarted.bot.responder.finish()

    restarted.run(invite(ANN))
    assert list(restarted.link.channels) == ["#other"]
    restarted.run(invite(ADMIN))
    assert list(start().link.channels) == ["#chat", "#other"]


@pytest.mark.parametrize(("chattiness", "spoke"), [(0, [10, 20, 90]), (1, [10, 20, 90]), (1e-9, [])])
def test_it_speaks_unasked_at_most_every_so_many_minutes_and_only_when_people_do(start, chattiness, spoke):
    chat = start(unasked_minutes=10, chattiness=chattiness)
    began, times, minutes = chat.now, [], [*range(25), 90, 91]
    teach(chat.database, [f"ferry{minute} leaves at dusk" for minute in minutes])
    for minute in minutes:
        chat.now = began + 60 * minute
        times += [minute] * len(chat.say(person(f"viewer{minute}"), f"is ferry{minute} late"))
    assert times == spoke


def test_a_deletion_reaches_the_lines_of_a_write_that_failed(chat):
    failed, later, place = Batch(), Batch(), chat.bot.channels["#chat"].policy.place
    failed.add(chat.bot.channels["#chat"].policy, line(chat, PELLAM, RUDE))
    later.delete(place, deletion(chat, PELLAM))
    failed.extend(later)
    assert (failed.lines, failed.size) == ({place: []}, 0)
