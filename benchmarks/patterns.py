"""Time every regular expression in the source on texts made to be its worst, and show the slowest.

A text is a short unit, repeated, between a head and a tail. All are drawn from the pattern's own words and characters.
`growth` is the power of the length by which the time rises: 1 is linear.
"""

import argparse
import importlib
import inspect
import math
import pkgutil
import re
import time
from collections.abc import Callable, Iterator
from random import Random

import blether
from blether.chat import addressing
from blether.markov.phrases import Phrases

_COMMON = [*"a1A .:-_/@*<,=!", "é", "好", "\t", ""]

Use = Callable[[str], object]


def patterns() -> Iterator[tuple[str, re.Pattern[str], Use]]:
    """Each is searched for throughout a text, unless its module only ever matches it at the start."""
    for found in pkgutil.walk_packages(blether.__path__, "blether."):
        module = importlib.import_module(found.name) if ".migrations" not in found.name else blether
        for name, value in vars(module).items():
            for each in value if isinstance(value, dict | tuple | list) else [value]:
                if isinstance(each, re.Pattern) and isinstance(each.pattern, str):
                    uses = set(re.findall(rf"\b{name}\.(\w+)", inspect.getsource(module)))
                    use = each.fullmatch if uses and uses <= {"match", "fullmatch"} else each.findall
                    yield f"{found.name.removeprefix('blether.')}.{name}", each, use
    yield from (("the bot's name", each, each.findall) for each in addressing._patterns("blether"))
    blocks = Phrases(["* * * * * * free bitcoin", "a a a a b", "- a"])
    yield from (("a block", each, each.findall) for _, each in blocks._searches)


def seconds(use: Use, shape: tuple[str, str, str], length: int) -> float:
    head, unit, tail = shape
    text, began = head + unit * (length // len(unit)) + tail, time.process_time()
    use(text)
    return time.process_time() - began


def worst(pattern: re.Pattern[str], use: Use, length: int, tries: int) -> tuple[str, str, str]:
    rng, source = Random(0), re.sub(r"\\[A-Za-z]", " ", pattern.pattern)
    pieces = _COMMON * 2 + sorted({*re.findall(r"\w{2,}|://", source), *re.findall(r"\W", source)})

    def draw(least: int) -> str:
        return "".join(rng.choices(pieces, k=rng.randint(least, 3)))

    best, slowest = ("", "a", ""), 0.0
    for number in range(tries):
        shape = [draw(0), draw(1) or "a", draw(0)]
        if number % 2:  # or a change to the worst so far
            shape = [new if rng.random() < 0.3 else old for new, old in zip(shape, best, strict=True)]
        candidate = shape[0], shape[1], shape[2]
        if seconds(use, candidate, length) > slowest < (again := seconds(use, candidate, length)):
            best, slowest = candidate, again
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--length", type=int, default=1000)
    parser.add_argument("--tries", type=int, default=10_000)
    parser.add_argument("--skip", default="(?!)", help="a regular expression for names to leave out")
    options = parser.parse_args()
    rows = []
    for name, pattern, use in (each for each in patterns() if not re.match(options.skip, each[0])):
        shape = worst(pattern, use, options.length // 2, options.tries)
        short, long = (min(seconds(use, shape, n) for _ in range(2)) for n in (options.length // 4, options.length))
        rows.append((long, math.log(long / short, 4), name, shape))
    print("     ms  growth  pattern, and its worst text")
    for taken, growth, name, shape in sorted(rows, reverse=True):
        print(f"{taken * 1000:7.2f}  {growth:6.1f}  {name}  {shape}")


if __name__ == "__main__":
    main()
