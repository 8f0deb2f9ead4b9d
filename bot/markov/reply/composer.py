"""The steps of a reply, and what is done when they give nothing good."""

from collections.abc import Sequence
from functools import partial
from random import Random

from ..tokens import join, split, words
from .choosing import Choice, Chooser
from .gathering import gather
from .keywords import Keyword, find_keywords
from .novelty import YOUNG, Novelty
from .pool import Pool
from .punctuation import bare, is_question, with_full_stop
from .search import GRAVE, Search
from .taste import FEW_ANSWERS
from .texts import key_of
from .values import Aim, Chain, Prompt, Reply, Style

_PROMPT_PIECES = 100
_BRIEF = 10  # words
_SENTENCES = 3
_FOLLOW_UP = 2  # words in a question such as "why?" or "and then?"
_CARRIED = 2  # keywords that it takes from the last lines


def compose(chain: Chain, prompt: Prompt, style: Style, rng: Random) -> Reply | None:
    """None if nothing was found that may be said."""
    if not chain.size:
        return None
    return _Composer(chain, prompt._replace(text=join(split(prompt.text)[:_PROMPT_PIECES])), style, rng).compose()


class _Composer:
    def __init__(self, chain: Chain, prompt: Prompt, style: Style, rng: Random) -> None:
        self._chain, self._prompt, self._style, self._rng = chain, prompt, style, rng
        self._novelty = Novelty(chain, words(prompt.text), insisted=prompt.insist)

    def compose(self) -> Reply | None:
        prompt, keywords = self._prompt, self._keywords(self._prompt)
        if prompt.insist and keywords:
            return self._include(keywords)
        speaking = prompt.insist or self._chain.imitating or not prompt.text
        prompt = prompt._replace(text="" if prompt.insist else prompt.text, insist=False)
        aim = Aim.SPEAK if speaking else Aim.ANSWER
        if prompt.topic and (not keywords if speaking else self._is_follow_up(keywords)):
            carried = self._subject_of(prompt.topic)
            prompt = prompt._replace(text=" ".join([prompt.text.rstrip("?!. "), *carried]) + "?" * (not speaking))
            keywords, aim = self._keywords(prompt), Aim.SPEAK if speaking else Aim.GO_ON
        is_guessing = self._chain.profile.answers < FEW_ANSWERS
        return self._on(prompt, keywords, aim, [keyword for keyword in keywords[:1] if is_guessing])

    def _keywords(self, prompt: Prompt) -> list[Keyword]:
        return find_keywords(self._chain, prompt, self._style.language, self._rng)

    def _subject_of(self, lines: Sequence[str]) -> list[str]:
        """Of the last two, which are a question and its answer; or of all, if those have none."""
        for some in (lines[-2:], lines):
            keywords = self._keywords(self._prompt._replace(text=" ".join(some), insist=False))
            if subject := [keyword.word for keyword in keywords if keyword.topical]:
                return subject[:_CARRIED]
        return [keyword.word for keyword in keywords[:1]]

    def _is_follow_up(self, keywords: Sequence[Keyword]) -> bool:
        """Whether the prompt is a short question with no subject of its own."""
        asked = words(self._prompt.text)
        opens_questions = self._chain.profile.vocabulary[[key_of(asked[0])]].asking[0] > 0.5
        if len(asked) > _FOLLOW_UP or not (is_question(self._prompt.text) or opens_questions):
            return False
        return opens_questions or not any(keyword.topical for keyword in keywords)

    def _best(self, prompt: Prompt, keywords: Sequence[Keyword], aim: Aim) -> Reply | None:
        # What is in the way may be the subject itself, or the length of a line.
        brief = self._style._replace(max_words=min(self._style.max_words, max(self._style.min_words, _BRIEF)))
        choices: list[Choice] = []
        for sought, manner, style in ((keywords, aim, self._style), (keywords, aim, brief), ([], Aim.SPEAK, brief)):
            choices += self._attempt(prompt, sought, manner, style)
            if any(choice.faults < GRAVE for choice in choices):
                break
        return min(choices, key=lambda choice: choice.faults).reply if choices else None

    def _on(self, prompt: Prompt, keywords: Sequence[Keyword], aim: Aim, subjects: Sequence[Keyword]) -> Reply | None:
        """A young brain may have just one thing to say on a subject, and says that again rather than leave it."""
        reply = self._best(prompt, keywords, aim)
        if _held(subjects, reply) < len(subjects) and prompt.avoid and self._chain.size < YOUNG:
            return max(reply, self._best(prompt._replace(avoid=()), keywords, aim), key=partial(_held, subjects))
        return reply

    def _include(self, keywords: Sequence[Keyword]) -> Reply | None:
        subjects = [keyword for keyword in keywords if keyword.word == keyword.typed]
        reply = self._on(self._prompt, keywords, Aim.SPEAK, subjects)
        if _held(subjects, reply) < len(subjects) <= _SENTENCES:
            return max(reply, self._in_sentences(self._prompt, subjects), key=partial(_held, subjects))
        return reply

    def _in_sentences(self, prompt: Prompt, subjects: Sequence[Keyword]) -> Reply | None:
        """For words that no path joins, a sentence each. One that has to be quoted gets a new one beside it."""
        style, share = self._style, self._style.max_words // max(2, len(subjects))
        brief = style._replace(min_words=min(style.min_words, share), max_words=min(share, _BRIEF))
        for_a_part, parts = prompt._replace(actions=False, avoid=()), list[Reply]()

        def attempt(sought: Sequence[Keyword], aim: Aim) -> list[Reply]:
            asked = for_a_part._replace(text=" ".join(keyword.word for keyword in sought))
            may_quote = bool(sought) and not self._chain.imitating
            choices = self._attempt(asked, sought, aim, brief, may_quote=may_quote) if share else []
            return [c.reply for c in choices if c.faults < GRAVE and _held(sought, c.reply) == len(sought)]

        for subject in subjects:
            if not any(subject.word in words(part.text) for part in parts):
                # Where only private words lead to it, a question can still hold it.
                may_ask = not self._chain.imitating and self._chain.people([subject.word])[subject.word]
                parts += attempt([subject], Aim.SPEAK) or (attempt([subject], Aim.ANSWER) if may_ask else [])
        if len(parts) == 1 and parts[0].quote:
            parts += attempt([], Aim.SPEAK)
        if not parts or (len(parts) == 1 and parts[0].quote):
            return None
        text = " ".join([*(with_full_stop(part.text) for part in parts[:-1]), parts[-1].text])
        lines = tuple(dict.fromkeys(line for part in parts for line in part.lines))
        is_learned = any(bare(text) in bare(line.text) for line in self._chain.lines(lines, len(lines)))
        if is_learned or self._novelty.has_private_run(words(text)) or text in prompt.avoid[-1:]:
            return None
        if len(text.split()) > style.max_words or not prompt.permits(text):
            return None
        return Reply(text, False, tuple(s.word for s in subjects if s.word in words(text)), lines, quote=False)

    def _attempt(
        self, prompt: Prompt, keywords: Sequence[Keyword], aim: Aim, style: Style, *, may_quote: bool = False
    ) -> list[Choice]:
        chain = self._chain
        material = gather(chain, prompt, keywords, self._rng, answering=aim is not Aim.SPEAK)
        if not any(material):
            return []
        pool = Pool(prompt, keywords, material, chain.profile)
        ranked = Search(chain, pool, self._novelty, style, aim, self._rng).run()
        may_quote = may_quote or not (chain.imitating or chain.offers(YOUNG))
        choice = Chooser(chain, pool, self._novelty, aim, may_quote).choose(ranked)
        return [choice] if choice else []


def _held(subjects: Sequence[Keyword], reply: Reply | None) -> int:
    return sum(subject.word in reply.keywords for subject in subjects) if reply else -1
