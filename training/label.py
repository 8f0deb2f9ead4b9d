"""Have the teacher label answers to messages of public chat, and write all that train.py needs to a folder.

It goes on where it was stopped, and several copies can share the work.
"""

import argparse
import pickle
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import chat
import numpy as np
import vocabulary
from teacher import Teacher

BATCH = 128
MESSAGE, SENTENCE = 22, 14  # the most tokens in each
IRC_SHARE = 0.08  # of the messages, since most channels are casual
PERSONAL = {"i", "i'm", "im", "my", "me", "you", "you're", "your", "?"}
TROUBLE = set(Path(__file__).with_name("trouble.txt").read_text().split())


def pieces(lines, longest):
    """The different lines and sentences."""
    return sorted({each for line in lines for each in (line, *chat.sentences(line)) if 0 < len(each) <= longest})


def weight(message):
    """What is said to a bot is mostly short, and a question or about one of the two.

    The casual chat is cheerful. Unless bad news gets more than its share, the network takes it for good news.
    """
    return (1 if PERSONAL.isdisjoint(message) else 3) * (1 if TROUBLE.isdisjoint(message) else 8) / len(message)


def batches(teacher, messages, count, rng):
    """A weighted sample of the messages, in batches of equal lengths."""
    messages = sorted(messages, key=lambda each: rng.expovariate(weight(each)))
    by_length = defaultdict(list)
    for message in messages[:count]:
        batch = by_length[len(teacher.encode(message))]
        batch.append(message)
        if len(batch) == BATCH:
            yield batch.copy()
            batch.clear()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("log", type=Path, help="an IRC log to learn from, beside the ChitChat data set")
    parser.add_argument("--ignore", nargs="*", default=[], help="the bots in that log")
    parser.add_argument("--hold-out", nargs="*", default=[], type=Path, help="chat that replies will be graded on")
    parser.add_argument("--messages", type=int, default=70_000)
    options = parser.parse_args()

    held_out = chat.held_out_lines(options.hold_out)
    casual, irc = chat.from_chitchat(held_out), chat.from_log(options.log, options.ignore)
    counts = Counter(token for line in casual.lines + irc.lines[::3] for token in ("", *line))
    words = vocabulary.choose(counts)
    options.folder.mkdir(exist_ok=True)
    (options.folder / "chat").write_bytes(pickle.dumps((words, counts, casual.exchanges, irc.exchanges)))

    teacher, known = Teacher(words), set(words)
    for name, lines, share in [("irc", irc.lines, IRC_SHARE), ("casual", casual.lines, 1 - IRC_SHARE)]:
        teacher.offer([each for each in pieces(lines, SENTENCE) if len(each) > 1 and known.issuperset(each)])
        messages = [each for each in pieces(lines, MESSAGE) if each not in held_out]
        for number, batch in enumerate(batches(teacher, messages, int(options.messages * share), Random(0))):
            if not (file := options.folder / f"{name}-{number:04}").exists():
                file.touch()
                answers = teacher.answer(batch, np.random.default_rng(number))
                file.write_bytes(pickle.dumps(list(zip(batch, answers, strict=True))))


if __name__ == "__main__":
    main()
