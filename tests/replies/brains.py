"""Invented chat, and a way to talk to it."""

import re
from collections import defaultdict
from itertools import count, pairwise, product
from random import Random

from blether.markov.compose import compose
from blether.markov.reply.values import Prompt, Style
from blether.markov.tokens import words
from blether.message import Message, Speaker
from blether.store.chain import StoredChain
from tests.support.databases import PLACE

PEOPLE = ["i", "we", "you", "the neighbours", "my parents", "those cyclists"]
DEEDS = ["found", "painted", "never liked", "almost sold", "keep losing", "want to borrow", "talked about"]
THINGS = ["teapot", "ladder", "old piano", "canoe", "garden gnome", "telescope", "blue bicycle", "accordion"]
WHERE = ["in the attic", "behind the station", "at the market", "on the way home", "near the harbour", "last winter"]
ENDINGS = ["", "", ".", "!", " :)", ", and it was fine", " but nobody noticed", " (for a while at least)", ", right?"]
REMARKS = [
    f"{a} {b}{end}" for a in ("so", "well", "oh") for b in ("that was odd", "i think so too", "no") for end in ".!"
]

CHINESE = [
    ["我", "你", "我的朋友", "隔壁的老师", "他们"],
    ["今天", "昨天晚上", "每个周末", "有时候"],
    ["在家里", "在公园", "在图书馆", "在火车上"],
    ["喝咖啡。", "看小说。", "弹钢琴，很开心。", "吃饺子吗？", "写信！"],
]
JAPANESE = [
    ["私は", "兄は", "隣の猫は", "先生も", "みんなが"],
    ["今朝", "昨日の夜", "週末に", "ときどき"],
    ["台所で", "公園で", "駅の前で", "図書館で"],
    ["コーヒーを飲みました。", "小説を読みました。", "ピアノを弾いた！", "昼寝をしましたか？", "手紙を書いた。"],
]

_ids = count()


def chat(count, seed=0, things=THINGS):
    lines = Random(seed).sample(list(product(PEOPLE, DEEDS, things, WHERE, ENDINGS)), count)
    return [f"{who} {did} the {thing} {where}{ending}" for who, did, thing, where, ending in lines]


def exchanges(*texts, times=1):
    """Messages with their answers, each pair between two new people."""
    lines = []
    for asked, answered in texts * times:
        number = next(_ids)
        lines.append(Message(Speaker(f"p{number}x"), asked, id=f"{number}?"))
        lines.append(Message(Speaker(f"q{number}x"), answered, id=f"{number}!", reply_to=f"{number}?"))
    return lines


def crowd(count):
    """Invented chat in which every word and every run of words has been said by two people."""
    return [Message(Speaker(nick), text) for text in chat(count // 2) for nick in ("cy", "di")]


def ramble(count, people=6, seed=0):
    """Invented chat with few words and some lines of two sentences, so that a careless walk would soon quote."""
    rng, texts = Random(seed), chat(count, seed)
    return [
        Message(Speaker(f"p{rng.randrange(people)}x"), f"{rng.choice(REMARKS)} {text}" if n % 3 else text)
        for n, text in enumerate(texts)
    ]


def sprinkled(lines, phrase, nicks):
    """The lines, with the phrase in a different sentence after every fortieth."""
    frames = ["blame {}", "i think it was {}", "ask {} about it", "that is worse than {}", "is it {} again", "not {}"]
    for number, line in enumerate(lines):
        yield line
        if number % 40 == 39:
            text = frames[number // 40 % len(frames)].format(phrase) + "!" * (number // 240)
            yield Message(Speaker(nicks[number // 40 % len(nicks)]), text, time=line.time)


def pairs(text):
    return set(pairwise(words(text)))


def quotes(reply, messages):
    """What a reply holds that only one person has said: whole sentences of four words or more, and runs of seven."""
    said = defaultdict(set)
    for message in messages:
        sentences = [words(part) for part in (message.text, *re.split(r"(?<=[.!?]) | :\)", message.text))]
        runs = [sentences[0][start : start + 7] for start in range(len(sentences[0]) - 6)]
        for run in (*sentences, *runs):
            if len(run) >= 4:
                said[" ".join(run)].add(message.speaker.nick)
    text = " ".join(["", *words(reply), ""])
    return [run for run, people in said.items() if len(people) == 1 and f" {run} " in text]


def unspaced(parts, count):
    return ["".join(line) for line in Random(0).sample(list(product(*parts)), count)]


def ask(database, text="", times=1, *, style=None, hidden=(), only=None, model=None, **prompt):
    """A reply for each of the first few seeds."""
    with database.reading() as connection:
        return [
            compose(
                StoredChain(connection, PLACE.brain, hidden, only),
                Prompt(text, **prompt),
                style or Style(),
                Random(seed),
                model,
            )
            for seed in range(times)
        ]


def say(*arguments, **options):
    return [reply.text for reply in ask(*arguments, **options)]
