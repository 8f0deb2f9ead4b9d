"""Finding phrases that are written as templates. The top of `english.ini` describes the notation.

A template is translated to a regex, and to the words without which that regex cannot match. Nearly every text is
turned away by those words alone, so most regexes are never even compiled.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from math import inf
from operator import attrgetter
from typing import NamedTuple

from ...markov.tokens import UNSPACED

Words = frozenset[bytes]

_IGNORED = re.compile("[\u0300-\u036f\u3099\u309a\u200b-\u200d'’]")  # accents, invisible characters and apostrophes
_TOKEN = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+|[.,;:!?]")
_ASCII = bytes(
    ord("\n" if each in ".,;:!?" else each if each.isalnum() or not each.isascii() else " ")
    for each in map(chr, range(256))
).lower()

_SYNTAX = re.compile(r"<[^>]+>|[()\[\]|\n]|[^\s()\[\]|]+")
_RARE = 1e-4  # the share of texts that are taken to have any one word that is not listed as common
_AND = b"&"
_SPECIAL = {"^": rb"(?<=\n)", "$": rb"(?<=\n)", "...": rb"(?:\S+ ){0,3}", "AND": _AND}


def plain(text: str) -> bytes:
    """The text's words in lower case, without accents or apostrophes. A line break stands for punctuation.

    The result is in bytes because they are translated and split twice as fast, and every imported line comes here.
    """
    if not text.isascii():
        text = _IGNORED.sub("", unicodedata.normalize("NFKD", text.replace("´", "")).casefold())
        text = " ".join(_TOKEN.findall(text.replace("。", ".").replace("、", ",")))
    return text.encode().translate(_ASCII, b"'`")


class Phrase(NamedTuple):
    regex: bytes  # or several regexes that must all match, joined by `_AND`
    needs: list[Words]  # A text can match only if it has a word from each of these sets. The rarest set is first.
    share: float = inf  # an estimate of the share of texts that have a word from the first set

    def is_possible(self, words: set[bytes]) -> bool:
        return not any(map(words.isdisjoint, self.needs))

    def found_in(self, text: bytes) -> bool:
        """`text` has one space or line break around each word."""
        return all(_compile(regex).search(text) for regex in self.regex.split(_AND))


@cache
def _compile(regex: bytes) -> re.Pattern[bytes]:
    return re.compile(rb"\s" + regex)


class Parser:
    """Reads the templates of one language.

    `lists` has the alternatives that each `<name>` stands for, and `common` has the commonest words, in order.
    """

    def __init__(self, lists: Mapping[str, str], common: str) -> None:
        self._lists = lists
        ranks = enumerate(dict.fromkeys(plain(common).split()), 1)
        self._shares = {word: 1 / rank for rank, word in ranks}  # by Zipf's law
        self._parsed = {token: Phrase(regex, []) for token, regex in _SPECIAL.items()}

    def parse(self, template: str) -> list[Phrase]:
        """Return the template's alternatives."""
        return self._alternatives(iter(_SYNTAX.findall(template.strip())))

    def _alternatives(self, tokens: Iterator[str]) -> list[Phrase]:
        """Read up to a closing bracket or the end."""
        sequences: list[list[Phrase]] = [[]]
        for token in tokens:
            if token in ")]":
                break
            if token in "|\n":
                sequences.append([])
            elif token in "([":
                choice = _either(self._alternatives(tokens))
                sequences[-1].append(choice if token == "(" else Phrase(choice.regex + b"?", []))
            else:
                sequences[-1].append(self._parsed.get(token) or self._read(token))
        return list(map(_join, sequences))

    def _read(self, token: str) -> Phrase:
        """Read a `<name>`, or a word with its endings. In Japanese, each character counts as a word."""
        if token[0] == "<":
            phrase = _either(self.parse(self._lists[token[1:-1]]))
        else:
            stem, *endings = token.split("/")
            words = plain(stem).split()
            forms = [words[-1], *(words[-1] + plain(ending) for ending in endings)]
            phrase = _join([*(self._word([word]) for word in words[:-1]), self._word(forms)])
        self._parsed[token] = phrase
        return phrase

    def _word(self, forms: list[bytes]) -> Phrase:
        share = sum(self._shares.get(form, _RARE) for form in forms)
        return Phrase((b"(?:%s)" % b"|".join(forms) if forms[1:] else forms[0]) + rb"\s", [Words(forms)], share)


def _join(parts: list[Phrase]) -> Phrase:
    if len(parts) == 1:
        return parts[0]
    regexes, _, shares = zip(*parts, strict=True)
    needs = [words for part in sorted(parts, key=attrgetter("share")) for words in part.needs]
    return Phrase(b"".join(regexes), needs, min(shares))


def _either(choices: list[Phrase]) -> Phrase:
    regexes, needs, shares = zip(*choices, strict=True)
    rarest = [Words().union(*(each[0] for each in needs))] if all(needs) else []
    return Phrase(b"(?:%s)" % b"|".join(regexes), rarest, sum(shares))


class Rule(NamedTuple):
    kind: str
    language: str
    phrase: Phrase
    unless: list[Phrase]


class Rules:
    """An index of rules by the rarest words that they need."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._by_word: dict[bytes, list[Rule]] = defaultdict(list)
        for rule in rules:
            for word in rule.phrase.needs[0]:
                self._by_word[word].append(rule)
        self._cues = Words(self._by_word)

    def find(self, text: str) -> dict[str, set[str]]:
        """Map each kind that the text matches to the languages of the rules that match."""
        said = plain(text)
        if self._cues.isdisjoint(split := said.split()):
            return {}
        words = set(split)
        rules = [rule for word in words & self._cues for rule in self._by_word[word] if rule.phrase.is_possible(words)]
        if not rules:
            return {}
        clauses = filter(None, (b" ".join(clause.split()) for clause in said.split(b"\n")))
        joined = b"\n%s\n" % b"\n".join(clauses)
        # An exception must not run over punctuation, or "kill myself. Trying to cope" would be excused.
        apart = joined.replace(b"\n", b"\n\n")
        found: dict[str, set[str]] = {}
        for kind, language, phrase, unless in rules:
            is_new = language not in found.get(kind, ()) and phrase.found_in(joined)
            if is_new and not any(each.is_possible(words) and each.found_in(apart) for each in unless):
                found.setdefault(kind, set()).add(language)
        return found
