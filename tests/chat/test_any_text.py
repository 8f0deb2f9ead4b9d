from random import Random

from blether.chat.commands import COMMANDS
from blether.message import strip_formatting
from blether.store.brains import verify
from tests.support.chat import ADMIN, ANN, OP, person

ROUNDS = 400
SCRAPS = [
    *("ann", "op", "blether:", "nick", "phrase", "last", "that", "confirm", "on", "off", "me", "1s", "99y"),
    *("#chat", "account:", "the", "cat"),
    *"*?%_\\'\"[(<:,.!@/\t\u00a0\u200b\u202e\u0301\u2028\ufeffßİﷺ🎉好ーเ",
    *("Ubuntu很好", "x" * 300, "ﷺ" * 120, "';--", "{0}", "%s", "1e999"),
]


def test_no_text_trips_it_up_or_blocks_the_database(start, database, caplog):
    chat, rng = start(database, bridges=["relay"]), Random(3)
    speakers = [ANN, OP, ADMIN, person("é[x]", "É"), person("relay")]
    names = [command.name for command in COMMANDS if command.name not in ("reload", "part")]
    for _ in range(ROUNDS):
        words = "".join(rng.choice(SCRAPS) + rng.choice(["", " ", " "]) for _ in range(rng.randrange(5)))
        opening = rng.choice(["", "", "/me ", "blether: ", f"<{rng.choice(SCRAPS)}> ", f"!{rng.choice(names)} "])
        chat.say(
            rng.choice(speakers), strip_formatting(opening + words)[:450], channel=rng.choice(["#chat"] * 5 + [None])
        )
        chat.now += 1
    assert chat.stored()
    assert not [record for record in caplog.records if "`bridges`" not in record.message]
    assert not verify(database).faults
