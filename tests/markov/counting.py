"""The slow and obvious ways, to check the fast ones against."""

from collections import Counter, defaultdict
from random import Random

from blether.markov.tokens import EDGE, words


def table_of(texts, length):
    """What follows each context. One that reaches the start of its line opens with the edge."""
    table = defaultdict(Counter)
    for text in texts:
        line = [EDGE, *words(text), EDGE]
        for index in range(1, len(line)):
            table[tuple(line[max(0, index - length) : index])][line[index]] += 1
    return dict(table)


def follows_table(drawn, learned):
    """Pearson's chi-square test of one table against another, at the 0.1% level."""
    statistic = freedom = 0
    for context, seen in drawn.items():
        if not seen.keys() <= learned.get(context, {}).keys():
            return False
        expected = {word: seen.total() * count / learned[context].total() for word, count in learned[context].items()}
        if min(expected.values()) >= 5:
            statistic += sum((seen[word] - mean) ** 2 / mean for word, mean in expected.items())
            freedom += len(expected) - 1
    assert freedom >= 3, "too few draws to tell"
    # Wilson and Hilferty's approximation of the critical value.
    return statistic < freedom * (1 - 2 / (9 * freedom) + 3.09 * (2 / (9 * freedom)) ** 0.5) ** 3


def babble(count, vocabulary, seed=0):
    """Lines of 1 to 7 words, whose frequencies fall off as in real text."""
    rng = Random(seed)
    names, weights = zip(*((f"w{rank}", 1 / rank) for rank in range(1, vocabulary + 1)), strict=True)
    return [" ".join(rng.choices(names, weights, k=rng.randint(1, 7))) for _ in range(count)]
