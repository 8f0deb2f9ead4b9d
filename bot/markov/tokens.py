"""Text to pieces, pieces to words, and pieces back to text.

A *piece* is what was typed between spaces, punctuation and all. Its *word* is what the chain matches on: no case, and
no punctuation at the edges. The stored bigrams depend on both, so a change here needs a migration that rebuilds them.
"""

import re
import unicodedata
from collections.abc import Iterable

# The word that marks the start and the end of every line. `fold` never returns it, so nobody can type it.
EDGE = ""
START, END = "(start of line)", "(end of line)"  # `EDGE` as it is displayed; no real word contains a space

# GLUE is appended to a token that had no space after it, as in Chinese. Learned text holds no control characters.
GLUE = "\0"

_OPENING = "([{<\"'“‘„«‹¿¡（【「『《〈"
_CLOSING = ")]}>\"'”’»›）】」』》〉.,;:!?…。、，；：！？．؟،।"
_PUNCTUATION = _OPENING + _CLOSING + "*`"
_EMOTICON = re.compile(r"[:;]['-]?[A-Za-z3]")

# Scripts that are written without spaces are cut into characters, except that a run of katakana is one word.
_KATAKANA = "\u30a1-\u30fa\u30fc\uff66-\uff9f"
UNSPACED = f"\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u309f{_KATAKANA}\u3400-\u9fff\U00020000-\U000323af"
_LEADING_VOWELS = "\u0e40-\u0e44\u0ec0-\u0ec4\u1039\u17d2"
_MARKS = (
    "\u0e30-\u0e3a\u0e45-\u0e4e\u0eb0-\u0ebc\u0ec8-\u0ecd\u102b-\u103e\u17b4-\u17d3\u3099\u309a\u200d\ufe00-\ufe0f"
    "っゃゅょー"
)
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
_BREAK = re.compile(
    rf"(?:(?<=[{UNSPACED}。、，！？])|(?=[{UNSPACED}]))"
    rf"(?<=[^\s{re.escape(_OPENING)}{_LEADING_VOWELS}])(?=[^\s{re.escape(_CLOSING)}{_MARKS}])"
    rf"(?!(?<=[{_KATAKANA}])[{_KATAKANA}])"
)


def is_unspaced(text: str) -> bool:
    """Whether the text holds a script that is written without spaces."""
    return not text.isascii() and _UNSPACED_CHARACTER.search(text) is not None


def spaced(text: str) -> str:
    """The text with a space between all its tokens. Each added space has `GLUE` before it, so `join` can remove it."""
    return _BREAK.sub(GLUE + " ", text) if is_unspaced(text) else text


def split(text: str) -> list[str]:
    return spaced(text).split()


def join(pieces: Iterable[str]) -> str:
    return " ".join(pieces).replace(GLUE + " ", "").removesuffix(GLUE)


def fold(piece: str) -> str:
    """A token in lower case, without the punctuation around it. An emoticon or pure punctuation is kept whole."""
    if piece.isalnum() and piece.isascii():
        return piece.lower()
    piece = piece.removesuffix(GLUE)
    if not piece.isascii():
        piece = unicodedata.normalize("NFC", piece).replace("’", "'")
    word = piece.strip(_PUNCTUATION)
    if not word or (len(word) == 1 and _EMOTICON.fullmatch(piece)):
        word = piece
    return word.casefold()


def words(text: str) -> list[str]:
    return [fold(piece) for piece in split(text)]


def skeleton(text: str) -> str:
    """The text without case, accents, width variants or invisible characters, for matching blocked phrases."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return "".join(
        c for c in decomposed if unicodedata.category(c) not in ("Mn", "Me", "Cf") and c not in "\u115f\u1160"
    )
