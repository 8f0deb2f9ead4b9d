"""`Privacy` agrees with the manual's rules, worked out by brute force on small random brains."""

import re
from itertools import combinations, pairwise
from random import Random

import pytest

from blether.markov.reply.privacy import Privacy
from blether.markov.reply.sample import Sample
from blether.markov.reply.values import Author
from blether.markov.tokens import words
from blether.message import Message, Speaker
from blether.store.chain import StoredChain
from tests.support.databases import PLACE, teach

# Each speaker's own names lead to the person's first nick, so that any two of their lines show them to be one person.
PERSON_OF = {
    Speaker("ann"): "ann",
    Speaker("Ann_"): "ann",
    Speaker("ann|away"): "ann",
    Speaker("nan", "ann"): "ann",
    Speaker("bob"): "bob",
    Speaker("zed", first_nick="bob"): "bob",
    Speaker("cy"): "cy",
    Speaker("di"): "di",
    Speaker(""): "",
}
COMMON, RARE = list("abcd"), [*(f"w{n}" for n in range(25)), "4711", "0815"]


class World:
    """A random brain, and the rules as the manual states them."""

    def __init__(self, database, seed):
        rng = self.rng = Random(seed)
        phrases = [rng.choices(COMMON, k=rng.randint(2, 8)) for _ in range(14)]
        messages = []
        for _ in range(40):
            parts = [rng.choice([*phrases, *[rng.sample(RARE, 2)] * 8]) for _ in range(rng.randint(1, 2))]
            messages.append(Message(rng.choice(list(PERSON_OF)), rng.choice([" ", ". "]).join(map(" ".join, parts))))
        teach(database, list(dict.fromkeys(messages)))
        self.hidden = rng.sample(range(1, 9), 2)
        asker = rng.choice([None, *list(PERSON_OF)[:-1]])
        self.asker, self.asking = asker and Author.of(asker), PERSON_OF.get(asker)
        self.person_of = {Author.of(speaker): person for speaker, person in PERSON_OF.items()}

    def read(self, connection):
        self.chain = StoredChain(connection, PLACE.brain, self.hidden)
        self.visible = self.chain.any_lines(100, self.rng)
        hidden = {line.id: line for a in COMMON for b in COMMON for line in self.chain.lines_with((a, b), 100)}
        hidden |= {line.id: line for a in RARE for b in RARE for line in self.chain.lines_with((a, b), 100)}
        self.lines = self.visible + [line for line in hidden.values() if line.hidden]
        assert len(self.lines) == self.chain.size

    def holding(self, run, lines):
        return [line for line in lines if f" {' '.join(run)} " in f" {' '.join(words(line.text))} "]

    def witnesses(self, lines):
        said = [(self.person_of[line.author], line) for line in lines if not line.hidden]
        return {person or line.text for person, line in said if person != self.asking}

    def is_shared(self, word):
        lines = self.holding([word], self.visible)
        return len(self.witnesses(lines)) >= 2 or any(not line.author.nick for line in lines)

    def is_a_quote(self, reply):
        sentences = [words(part) for line in self.lines for part in (line.text, *line.text.split(". "))]
        runs = [reply[start:end] for start, end in combinations(range(len(reply) + 1), 2) if end - start >= 4]
        held = [self.holding(run, self.lines) for run in runs if run == reply or run in sentences or len(run) > 6]
        return any(lines and len(self.witnesses(lines)) < 2 for lines in held)

    def is_a_one_off_fact(self, pair):
        for line in self.visible:
            if line.author.nick and set(pair) <= set(words(line.text)):
                own = self.person_of[line.author] == self.asking
                counted = [each for each in self.visible if own or self.person_of[each.author] != self.asking]
                uses = [{(self.person_of[n.author], n.text) for n in self.holding([word], counted)} for word in pair]
                if min(map(len, uses)) == 1 and max(map(len, uses)) <= 3:
                    return True
        return False


@pytest.fixture(params=range(8))
def world(request, database):
    world = World(database, request.param)
    with database.reading() as connection:
        world.read(connection)
        yield world


def test_private_words(world):
    sample = Sample(world.visible)
    unshared = {word for word in sample.words[1:] if not world.is_shared(word)}
    assert Privacy(sample, 2000, world.asker).private_among(sample.words) == unshared
    codes = {word for word in unshared if re.match(r"\d{4}", word)}
    assert Privacy(sample, 1999, world.asker).private_among(sample.words) == codes


def test_quotes_are_found_in_the_whole_brain_whatever_was_read(world):
    privacy, texts = Privacy(Sample(world.visible[:3]), 200, world.asker), [words(line.text) for line in world.lines]
    replies = [*texts, *(text[1:] for text in texts), *(a[-7:] + b[:2] for a, b in pairwise(texts))]
    quotes = [reply for reply in replies if world.is_a_quote(reply)]
    assert 0 < len(quotes) < len(replies)
    assert [reply for reply in replies if not privacy.allows(world.chain, reply)] == quotes


def test_one_off_facts(world):
    sample = Sample(world.visible)
    privacy = Privacy(sample, 200, world.asker)
    for first, second in combinations(set(sample.words[1:]) - {"4711", "0815"}, 2):
        in_the_prompt = privacy.barred(sample.run([first]))[sample.word == sample.numbers[second]].all()
        assert privacy.forbids_ending(sample.run([first, second])) == world.is_a_one_off_fact((first, second))
        assert in_the_prompt == world.is_a_one_off_fact((first, second))
