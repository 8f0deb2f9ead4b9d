"""How a brain's people talk, counted over a sample of its lines. It holds numbers only, and knows no language."""

from collections.abc import Sequence

import numpy as np

from ..texts import Counts, Texts, key_of, mix
from ..values import Author, Line, persons
from .company import Company
from .frames import FrameCounts
from .openings import Openings
from .vocabulary import Vocabulary


class Profile:
    def __init__(self, lines: Sequence[Line], questions: Sequence[tuple[str, Line]]) -> None:
        """`questions` are more messages, each with a short question that answered it: few lines make good frames."""
        lines = lines or [Line(0, "?")]
        texts, rows = Texts(line.text for line in lines), {line.id: row for row, line in enumerate(lines)}
        messages = np.array([rows.get(line.reply_to or 0, -1) for line in lines])  # the text that each answers
        self.lines, self.places, self.answers = len(lines), len(texts.words), int((messages >= 0).sum())

        authors = {each: Author.of(*each) for each in {(line.nick, line.account) for line in lines}}
        keys = {author: key_of(name) for author, name in persons(authors.values()).items()}
        self.vocabulary = Vocabulary(texts, messages, np.array([keys[authors[x.nick, x.account]] for x in lines]))
        numbers = self.vocabulary.numbers_in(texts)
        topical = self.vocabulary.is_topical(numbers)
        self.company = Company(texts, numbers, topical, self.vocabulary)
        self.pairs = Counts(mix(texts.words[:-1], texts.words[1:]))
        self.triples = Counts(mix(texts.words[:-2], texts.words[1:-1], texts.words[2:]))
        self.openings = Openings(texts, messages, topical, self.pairs)

        said = [(lines[row].text if row >= 0 else "", line) for row, line in zip(messages.tolist(), lines, strict=True)]
        asked = [(message, line) for message, line in questions if line.id not in rows]
        parts = (texts, said), (Texts(line.text for _, line in asked), asked)
        self.frames = FrameCounts(parts, self.vocabulary, self.company)
        # What people answer to all sorts of things.
        self.usual_lines = [*self.frames.best_lines, *(lines[row].id for row in self.openings.usual)]
