"""Invented chat, and a way to talk to it."""

from itertools import count, product
from random import Random

from blether.markov.reply.compose import compose
from blether.markov.reply.values import Prompt, Style
from blether.message import Message, Speaker
from blether.store.chain import StoredChain
from tests.support.databases import PLACE

PEOPLE = ["i", "we", "you", "the neighbours", "my parents", "those cyclists"]
DEEDS = ["found", "painted", "never liked", "almost sold", "keep losing", "want to borrow", "talked about"]
THINGS = ["teapot", "ladder", "old piano", "canoe", "garden gnome", "telescope", "blue bicycle", "accordion"]
WHERE = ["in the attic", "behind the station", "at the market", "on the way home", "near the harbour", "last winter"]
ENDINGS = ["", "", ".", "!", " :)", ", and it was fine", " but nobody noticed", " (for a while at least)", ", right?"]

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


def exchanges(*pairs, times=1):
    """Messages with their answers, each pair between two new people."""
    lines = []
    for asked, answered in pairs * times:
        number = next(_ids)
        lines.append(Message(Speaker(f"p{number}x"), asked, id=f"{number}?"))
        lines.append(Message(Speaker(f"q{number}x"), answered, id=f"{number}!", reply_to=f"{number}?"))
    return lines


def crowd(count):
    """Invented chat in which every word and every run of words has been said by two people."""
    return [Message(Speaker(nick), text) for text in chat(count // 2) for nick in ("cy", "di")]


def unspaced(parts, count):
    return ["".join(line) for line in Random(0).sample(list(product(*parts)), count)]


def ask(database, text="", times=1, *, style=None, hidden=(), only=None, **prompt):
    """A reply for each of the first few seeds."""
    with database.reading() as connection:
        return [
            compose(
                StoredChain(connection, PLACE.brain, hidden, only),
                Prompt(text, **prompt),
                style or Style(),
                Random(seed),
            )
            for seed in range(times)
        ]


def say(*arguments, **options):
    return [reply.text for reply in ask(*arguments, **options)]
