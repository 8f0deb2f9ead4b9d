"""The marks that end clauses and sentences, and brackets and quotes that have lost their other half."""

import re

from .tokens import GLUE

# Each kind of mark, by its plainest form. Index 0 stands for no mark.
MARKS = ("", ",", ".", "?", "!")
PAUSE, STOP, QUESTION, EXCLAMATION = 1, 2, 3, 4

_KINDS = {QUESTION: "?？؟", EXCLAMATION: "!！", STOP: ".。．।…", PAUSE: ",;:、，；：،"}
_KIND_OF = {mark: kind for kind, marks in _KINDS.items() for mark in marks}
_ANY_MARK = "".join(_KIND_OF)
_PAIRS = dict(zip("([{<（【「『《〈", ")]}>）】」』》〉", strict=True))
_QUOTES = '"“”„«»‹›*`'  # which of these opens and which closes differs between languages
_LEADING, _TRAILING = "".join(_PAIRS) + _QUOTES + "'‘¿¡", "".join(_PAIRS.values()) + _QUOTES + "'’"
_ANY_HALF = re.compile(f"[{re.escape(''.join([*_PAIRS, *_PAIRS.values(), _QUOTES]))}]")
_FACE = re.compile(r"[:;=^8xb]['^-]?[()\[\]<>*]+|[()<>]+[:;=3]+|[-=]+>|<-+|>.<")
_SMILEY = re.compile(r"(?:^|(?<=[^\W\d_]{2}))[.:;!]*\)+$")
_WORD = re.compile(r"[^\W_]{2}|^\w|[^\W_]$(?<![:;=].)(?<![:;=]['-].)")


def take_apart(piece: str) -> tuple[str, str, int]:
    """Split a token into its word as it was typed, the punctuation mark after the word, and that mark's kind.

    A reply seldom takes in the whole of a quotation, so brackets and quotes stay only if the token has both halves.
    """
    piece = piece.removesuffix(GLUE)
    if piece.isalnum() or not is_word(piece):
        return piece, "", 0
    word = piece.rstrip(_ANY_MARK + _TRAILING)
    after = piece[len(word) :]
    closing = "".join(each for each in after if each in _TRAILING)
    mark = "".join(each for each in after if each in _ANY_MARK)
    word = word + closing if _is_balanced(word + closing) else word.lstrip(_LEADING)
    return word, mark, QUESTION if is_question(mark) else max(map(_KIND_OF.__getitem__, mark), default=0)


def kind_of_mark(piece: str) -> int:
    """The same as `take_apart(piece)[2]`, but faster for ordinary tokens."""
    if piece[-1].isalnum():
        return 0
    return _KIND_OF[piece[-1]] if piece[-1] in _KIND_OF and piece[:-1].isalnum() else take_apart(piece)[2]


def smiley(piece: str) -> str:
    """The brackets that end a token, as in the Russian "привет))". They are a smile if the line opens no bracket."""
    return found[0] if piece[-1] == ")" and (found := _SMILEY.search(piece)) else ""


def is_word(piece: str) -> bool:
    """Whether a token is a real word, and not just punctuation, an emoji or an emoticon."""
    return piece.isalnum() or bool(_WORD.search(piece))


def is_question(text: str) -> bool:
    return any(mark in text for mark in _KINDS[QUESTION])


def is_stray(word: str) -> bool:
    """Whether a word has a bracket or a quote without its other half, and is not an emoticon."""
    if not _ANY_HALF.search(word) or _FACE.fullmatch(word):
        return False
    return sum(map(word.count, _QUOTES)) % 2 == 1 or any(word.count(a) != word.count(b) for a, b in _PAIRS.items())


def _is_balanced(word: str) -> bool:
    is_opened, is_closed = word[0] in _LEADING, word[-1] in _TRAILING
    return not is_stray(word) and (is_opened == is_closed or word[0] in _PAIRS or word[-1] in _PAIRS.values())
