"""The examples of docs/recipes.md, taken from the page and run."""

import re
import shlex
from itertools import product
from pathlib import Path

import pytest
import yaml

from blether.store.database import Database
from tests.support.chat import ANN, Chat, person

PAGE = (Path(__file__).parent.parent / "docs/recipes.md").read_text()
LINES = [f"my {a} otters hold {b}" for a, b in product(("old", "wet", "grey"), ("hands", "fish", "stones"))]
LINES += ["seals and otters hold court", "those otters hold still"]


def example(title, kind):
    [section] = (part for part in PAGE.split("\n## ") if part.startswith(title))
    return re.search(rf"```{kind}\n(.*?)```", section, re.DOTALL)[1]


def run(blether, title):
    """Return what the last command prints."""
    for line in example(title, "sh").splitlines():
        command, _, source = line.partition(" < ")
        output = blether(*shlex.split(command)[1:], stdin=(blether.folder / source).read_text() if source else "")
    return output


def type_in(chat, title):
    """Return the last answer."""
    lines = re.findall(r"<(\w+)> (.*)", example(title, "irc"))
    return [chat.ask(person(nick, operator=nick == "op"), text) for nick, text in lines][-1]


@pytest.fixture
def start(tmp_path):
    def start(title=None):
        chats.append(Chat(database, **(yaml.safe_load(example(title, "yaml")) if title else {})))
        return chats[-1]

    chats = []
    with Database(str(tmp_path / "chat.db")) as database:
        yield start
        for chat in chats:
            chat.close()


def test_teaching(blether):
    blether.write("lessons.txt", "Dave is a walrus\n")
    assert "walrus" in run(blether, "Teach it")


def test_cloning(blether):
    blether.write("mine.log", "".join(f"[12:00] <me> {line}\n" for line in LINES))
    assert set(run(blether, "Clone").lower().split()) <= set(" ".join(LINES).split())


def test_imitating(start):
    chat = start()
    chat.say(ANN, *LINES)
    assert type_in(chat, "Imitate").startswith("[imitating ann] ")


def test_sillier(start):
    chat = start("Make it sillier")
    assert chat.bot.channels["#chat"].policy.settings.temperature == 2
    type_in(chat, "Make it sillier")
    assert chat.bot.channels["#chat"].policy.settings.temperature == 2.5


def test_joining_in(start):
    chat = start("Let it join in")
    assert chat.say(ANN, *LINES) == []
    chat.now += 600
    assert sum(len(chat.say(person(f"viewer{n}"), "do otters hold fish?")) for n in range(150)) == 1


def test_swearing_and_blocking(start):
    chat = start("Let it swear")
    chat.say(ANN, "what a load of crap", "so snarky", "a g r o b n i k")
    assert chat.stored() == ["what a load of crap"]
    assert "crap" in chat.ask(ANN, "!say crap")
