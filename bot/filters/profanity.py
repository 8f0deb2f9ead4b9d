"""Swearing and slurs, by the word lists of the glin-profanity package as amended by `swearing.ini`.

A language's section has up to three lists, in which commas separate the entries:

- `banned` adds entries. Stemming would ban ordinary words, so each entry spells out the forms that it means.
- `ordinary` takes entries out of the package's list, and out of the other lists that apply under this language.
- `innocent` holds words and phrases that contain a banned entry and are allowed all the same.

An entry is a whole word or phrase. `put(a|o)(|s)` stands for four words, and `*` at either end for the rest of a word.
"""

import json
import re
import unicodedata
from configparser import ConfigParser
from functools import cache, lru_cache
from importlib.metadata import distribution
from importlib.resources import files
from itertools import product
from pathlib import Path

from .word_list import WordList, split_words, to_pattern

# Words in another script cannot collide with the channel's own, so a list applies wherever its script turns up.
_SCRIPTS = {
    "ARABIC": "arabic",
    "CJK": "chinese",
    "CYRILLIC": "russian",
    "DEVANAGARI": "hindi",
    "HANGUL": "korean",
    "HIRAGANA": "japanese",
    "KATAKANA": "japanese",
    "THAI": "thai",
}
_PERSIAN_LETTERS = "پچژگکی"
# These languages share a script, and the second's list would ban ordinary words of the first.
_RULES_OUT = {"japanese": "chinese", "persian": "arabic", "arabic": "persian"}
# In these lists, an entry of three characters or more counts anywhere. A shorter entry is often part of another word.
_UNSPACED = ("chinese", "japanese", "korean", "thai")
_LONG_UNSPACED = r" [^ -~ァ-ー]{3,} "  # Katakana is left out, since a run of it is a word.


class Profanity:
    """Finds the entries of a language's own list, of the English list, and of the lists for a text's other scripts."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._usual = _word_list(language, language, "english")

    def found_in(self, text: str) -> bool:
        words = split_words(text)
        if self._usual.found_in(words):
            return True
        return not text.isascii() and any(
            _word_list(self._language, name).found_in(words) for name in self._other_languages(text)
        )

    def _other_languages(self, text: str) -> set[str]:
        names = set(map(_language_of, set(text))) - {"", self._language, _RULES_OUT.get(self._language)}
        # Kana and Persian letters stand beside the letters that they share, so they decide the text's language.
        return names - {_RULES_OUT[name] for name in names & {"japanese", "persian"}}


@cache
def profanity_of(language: str) -> Profanity:
    return Profanity(language)


@lru_cache(maxsize=4096)
def _language_of(character: str) -> str:
    """Return the name of the list that a letter's script brings in, or "" if there is none."""
    if character in _PERSIAN_LETTERS:
        return "persian"
    name = unicodedata.name(character, "") if character.isalpha() else ""
    return next((language for script, language in _SCRIPTS.items() if script in name), "")


@cache
def _word_list(language: str, *names: str) -> WordList:
    """Merge the named lists for use under `language`."""
    own, banned, innocent = _amendments(language), set[str](), set[str]()
    for name in set(names):
        amendments = _amendments(name)
        entries = _shipped(name) - amendments["ordinary"]
        if name in _UNSPACED:
            entries = {each.strip() if re.fullmatch(_LONG_UNSPACED, each) else each for each in entries}
        entries |= amendments["banned"]
        if name != language:
            entries -= own["ordinary"]
        if name == "english":
            plurals = {each[:-1] + ("es " if each[-2] in "sh" else "s ") for each in entries if each[-1] == " "}
            entries |= plurals - amendments["ordinary"] - own["ordinary"]
        elif name != language:  # The entries in Latin letters could collide with the channel's own words.
            entries = {each for each in entries if not each.isascii()}
        banned |= entries
        innocent |= amendments["innocent"]
    return WordList(banned, innocent | own["innocent"])


def _shipped(name: str) -> set[str]:
    # Importing the package would take a tenth of a second, so only its file is read.
    path = Path(str(distribution("glin-profanity").locate_file(f"glin_profanity/data/dictionaries/{name}.json")))
    return set(map(to_pattern, json.loads(path.read_bytes())["words"])) if path.exists() else set()


@cache
def _amendments(name: str) -> dict[str, set[str]]:
    entries = {key: _file().get(name, key, fallback="").split(",") for key in ("banned", "ordinary", "innocent")}
    return {
        key: {to_pattern(form) for entry in listed for form in _forms(entry.strip()) if form}
        for key, listed in entries.items()
    }


@cache
def _file() -> ConfigParser:
    parser = ConfigParser(interpolation=None)
    parser.read_string(files(__package__).joinpath("swearing.ini").read_text("utf-8"))
    return parser


def _forms(entry: str) -> list[str]:
    return list(map("".join, product(*(part.split("|") for part in re.split("[()]", entry)))))
