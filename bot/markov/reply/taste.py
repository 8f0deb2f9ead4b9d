"""What a draft is worth: its chances by the ranker, and what the ranker cannot know from one reply alone.

Asking "what do you mean by X?" is nearly always sensible and specific, and nobody wants it twice. So variety is set
here, and not learned.
"""

import numpy as np

from .drafts import Drafts
from .pool import Pool
from .punctuation import is_question
from .ranker import Chances
from .texts import Texts, Values, mix
from .values import Aim, Style

# Beside the mean chance of being sensible and specific:
_WHOLE = 0.35
_APT = 0.5
_LUCK = 0.02
_CURT = 0.22  # for three words or fewer, an opener aside
_SAID, _RICH = 8, 15_000  # words in the prompt and lines in the brain, below which that counts for less
_PADDED = 0.02  # for an opener
_FRAME = 0.035  # and as much again where a question was asked, or has just been asked back
_SAME_OPENING = 0.19  # as the last reply's; each earlier one counts for _FADING of the next
_FADING = 0.85
_LATELY = 12
_LIKE_MESSAGE = 0.4  # for answering just this message
_ON_TOPIC = 0.6  # for holding the keywords, where it is not simply answering
FEW_ANSWERS = 20
_LENGTH = 0.25  # for missing the length aimed at by that whole length, where it is not answering
_USUAL_LENGTH = 0.3  # of the way from the least to the most: chat is mostly short
_SHORT_OVERLAP = 0.3  # for each word of `context` above the default


class Taste:
    def __init__(self, pool: Pool, style: Style, aim: Aim, luck: np.random.Generator) -> None:
        self._pool, self._style, self._aim, self._luck = pool, style, aim, luck
        least = max(style.min_words, min(4, style.max_words))
        self._length = least + (style.max_words - least) * luck.triangular(0, _USUAL_LENGTH, 1)
        # With few answers to go by, the subject is the better guide.
        on_topic = _ON_TOPIC / (1 + pool.profile.answers / FEW_ANSWERS * (aim is Aim.ANSWER))
        self._spread = _LUCK * (1 + 3 * on_topic / _ON_TOPIC)
        subject = np.array([keyword.weight**2 / 3**rank for rank, keyword in enumerate(pool.keywords)])
        self._subject = on_topic * subject / subject.sum()

        lately = Texts(reversed(pool.prompt.avoid[-_LATELY:]))
        opens = (lately.before == 0) & (lately.words != 0)
        self._openings, self._weights = mix(lately.words, lately.after)[opens], _FADING ** lately.rows[opens]
        self._openers = lately.words[lately.starts[:3]]
        self._curt = _CURT * min(1, (pool.ends[0] - 1) / _SAID) * min(1, (pool.profile.lines / _RICH) ** 0.5)
        asked = [pool.prompt.text, *pool.prompt.avoid[-1:]]
        self._frame = _FRAME * (1 + sum(map(is_question, asked)) + 3 * (aim is Aim.GO_ON))

    def worth(self, drafts: Drafts, chances: Chances) -> Values:
        pool, context = self._pool, self._style.context
        holds = drafts.keywords(pool)[:, None] >> np.arange(len(self._subject)) & 1
        short_by = (1 / drafts.overlap.clip(1) - 1 / context).clip(0) * (drafts.overlap > 0)
        worth: Values = holds @ self._subject - _SHORT_OVERLAP * (context - Style().context) * short_by
        worth += self._luck.gumbel(0, self._spread, len(worth))
        if self._aim is Aim.SPEAK:
            return worth + chances.whole - _LENGTH * abs(drafts.size(pool) / self._length - 1)
        return worth + self._as_answer(drafts, chances)

    def _as_answer(self, drafts: Drafts, chances: Chances) -> Values:
        pool, is_frame, is_joined = self._pool, drafts.frame >= 0, drafts.joined > 0
        body, second = drafts.at(drafts.joined), drafts.at(drafts.joined + 1)
        opening = mix(pool.words[body], pool.words[second] * (pool.marks[body] == 0))
        stale = (opening[:, None] == self._openings) @ self._weights * np.where(is_frame, 1, 0.3)
        stale += is_joined * np.isin(pool.words[drafts.places[:, 0]], self._openers) / 8
        row = pool.rows[body]
        worth: Values = (chances.sensible + chances.specific) / 2 + _WHOLE * chances.whole + _APT * chances.apt
        worth += _LIKE_MESSAGE * chances.sensible * pool.is_answer[row] * pool.likeness.overall[pool.message[row]] ** 4
        worth -= self._curt * (drafts.size(pool) - drafts.joined <= 3) + _PADDED * is_joined
        worth -= self._frame * is_frame + _SAME_OPENING * stale
        return worth
