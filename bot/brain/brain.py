"""`Brain`: one set of learned lines, as one channel may use them. Each call is a transaction of its own."""

import os
import secrets
import threading
import time
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any, Self

from ..errors import BletherError, StoreError
from ..markov.guides import pretrained
from ..markov.reply.values import Prompt, Reply
from ..message import Message, Speaker, strip_formatting
from ..store import directives, forgetting, reading, reply_checksums, sources, walk_index
from ..store.chain import StoredChain
from ..store.database import Database
from ..store.forgetting import Selection
from ..store.stats import Provenance, Stats, describe, trace
from ..store.transitions import transitions
from . import people
from .channels import default_policy
from .conversation import Conversation
from .erasures import Cause, kind_of
from .flush import Batch, Position, flush
from .input_filter import MAX_CHARACTERS, InputFilter
from .names import HiddenNames, hidden_names
from .output_filter import OutputFilter
from .own_lines import OwnLines
from .policy import Policy
from .replying import EMPTY_BRAIN, LOST_FOR_WORDS, find_reply

_LINES_A_BATCH = 20_000
_LINES_A_PAGE = 5000


class Brain:
    """Safe to share between threads, and to open while a bot uses the same database."""

    def __init__(
        self,
        database: str | os.PathLike[str] | Database,
        channel: str | Policy | None = None,
        *,
        seed: int | None = None,
        **settings: object,
    ) -> None:
        """`channel` is `NETWORK/#NAME`, and needed if there are several brains. `settings` are a channel's."""
        self._owns_database = not isinstance(database, Database)
        self.database = database if isinstance(database, Database) else Database(os.fspath(database))
        self.policy = channel if isinstance(channel, Policy) else default_policy(self.database, channel, settings)
        if "model" in settings and self.policy.settings.model:
            pretrained.load(self.policy.settings.model)
        self.name = self.policy.place.brain
        self._conversation = Conversation()
        self._rng, self._run, self._lock = Random(seed), secrets.token_hex(8), threading.Lock()
        self._own_lines, self._position, self._revision = OwnLines(), Position(), -1
        self._unsaved: deque[int] = deque(maxlen=reply_checksums.KEPT)  # checksums of replies

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._unsaved:
            with suppress(StoreError), self.database.writing() as connection:  # a read-only database still talks
                reply_checksums.add(connection, self._unsaved)
            self._unsaved.clear()
        if self._owns_database:
            self.database.close()

    # Learning

    def learn(self, text: str | Iterable[str], *, nick: str = "", account: str | None = None) -> int:
        """Learn each line that passes the input filter, and say how many did."""
        lines = (line for part in ([text] if isinstance(text, str) else text) for line in part.splitlines())
        speaker, learned = Speaker(_clean(nick), account), 0
        with self._lock:
            while some := list(islice(lines, _LINES_A_BATCH)):
                self._flush(Batch())  # so that the filter has the latest opt-outs and replies
                batch, screen = Batch(), self._input_filter.screen
                for line in some:
                    if isinstance(message := screen(Message(speaker, _clean(line), time=int(time.time()))), Message):
                        batch.add(self.policy, message)
                learned += self._flush(batch) if self.policy.learning else 0
        return learned

    # Speaking

    def reply(self, text: str = "", *, nick: str | None = None, insist: bool = False) -> str | None:
        """An answer, or None if there is nothing that it may say. With `insist`, it holds the words of `text`.

        Prompts from one `nick` are an exchange, in which a bare "why?" keeps the subject.
        """
        with self._lock:
            with self.database.reading() as connection:
                if (revision := directives.revision(connection)) != self._revision:
                    self._revision, self.policy = revision, self.policy.under(directives.load(connection))
            if self.policy.renamed or self.policy.held:  # its blocks may be under another name
                return None
            output = OutputFilter(self.policy)
            prompt = self._conversation.prompt(_clean(text[:MAX_CHARACTERS]), nick, time.monotonic(), insist=insist)
            rng = Random(self._rng.getrandbits(64))
        if not (reply := self.compose(prompt, output, rng)):
            return None
        with self._lock:
            self._conversation.note(prompt.text, reply.text, nick, time.monotonic())
            self._unsaved += self._own_lines.add(reply.text, quote=reply.quote)
        line = output.release(reply.text, addressed=False)
        return f"* {self.policy.network.nick} {line}" if reply.action else line

    def compose(
        self,
        prompt: Prompt,
        output: OutputFilter,
        rng: Random,
        only: Collection[int] | None = None,
        called: float | None = None,
    ) -> Reply | None:
        """A reply for a caller that keeps its own conversation. `only` narrows it to some speakers' lines.

        `called` is when somebody asked, by `time.monotonic`. It bounds how long a model may keep them waiting.
        """
        with pretrained.take_turn(self.policy.settings.model, called) as model, self.database.reading() as connection:
            return find_reply(connection, self.policy, output, prompt, rng, only, model)

    def excuse(self) -> str:
        """What to say when there is no reply."""
        with self.database.reading() as connection:
            return (
                LOST_FOR_WORDS
                if any(StoredChain(connection, name).size for name in self.policy.weights)
                else EMPTY_BRAIN
            )

    # Forgetting

    def forget(self, *, nick: str | None = None, phrase: str | None = None, since: float | None = None) -> int:
        """Erase the lines that meet every condition given, clear them from the file, and say how many they were."""
        if "" in (nick, phrase) or (nick, phrase, since) == (None, None, None):
            raise BletherError("say what to forget with nick, phrase or since")
        speakers = None if nick is None else self.find_speakers(nick)
        selection = Selection(speakers=speakers, phrase=phrase, since=since)
        return self.erase(self.select(selection), Cause(kind_of(selection), via="library"), scrub=True)

    def find_speakers(self, name: str) -> list[int]:
        with self.database.reading() as connection:
            return people.find_person(connection, self.policy.place.network, name)

    def select(self, selection: Selection, *, all_brains: bool = False) -> list[int]:
        """The ids of some lines."""
        with self.database.reading() as connection:
            return forgetting.choose(connection, selection if all_brains else selection._replace(brain=self.name))

    def erase(self, lines: Sequence[int], cause: Cause, *, scrub: bool = False) -> int:
        """Without `scrub`, their text may stay in the file for now."""
        erased = forgetting.erase(self.database, lines, cause)
        if scrub:
            forgetting.scrub(self.database)
        return erased

    # Looking inside

    def stats(self) -> Stats:
        with self.database.reading() as connection:
            return describe(connection, self.name)

    def transitions(self, context: Sequence[str]) -> list[tuple[str, int]]:
        """What follows these folded words and how often, commonest first. The empty word is the edge of a line."""
        with self.database.reading() as connection:
            return transitions(connection, self.name, context, self.policy.ignored_speakers(connection))

    def shared_transitions(self, context: Sequence[str]) -> list[tuple[str, int]]:
        """The same as anybody may see it: only what two willing people have said."""
        with self.database.reading() as connection:
            return transitions(connection, self.name, context, self.policy.hidden_speakers(connection), shared=True)

    def hidden_names(self) -> HiddenNames:
        with self.database.reading() as connection:
            return hidden_names(connection, self.policy)

    def trace(self, lines: Collection[int]) -> Provenance:
        with self.database.reading() as connection:
            return trace(connection, lines)

    def imports(self) -> list[sources.Import]:
        with self.database.reading() as connection:
            return sources.list_imports(connection, self.name)

    def messages(self, speakers: Collection[int] | None = None) -> Iterator[tuple[Message, dict[str, str]]]:
        """Each line with where it came from, oldest first.

        No snapshot stays open while the caller takes its time, since SQLite's log would grow for as long.
        """
        after: Any = 0
        while True:
            with self.database.reading() as connection:
                page = list(reading.messages(connection, self.name, speakers, after, _LINES_A_PAGE))
            if not page:
                return
            after = page[-1][0].id
            yield from page

    def newest_first(self) -> Iterator[str]:
        with self.database.reading() as connection:
            yield from walk_index.newest_first(connection, self.name, self.policy.ignored_speakers(connection))

    @contextmanager
    def walk_index(self) -> Iterator[walk_index.StoredIndex]:
        with self.database.reading() as connection:
            yield walk_index.StoredIndex(connection, self.name, self.policy.ignored_speakers(connection))

    @cached_property
    def _input_filter(self) -> InputFilter:
        return InputFilter(self.policy, self._own_lines, live=True)

    def _flush(self, batch: Batch) -> int:
        """Store a batch, and take in what other processes have changed."""
        batch.checksums += self._unsaved
        result = flush(self.database, batch, self._position, self._run, int(time.time()))
        self._unsaved.clear()
        self._position = result.position
        self._own_lines.update(result.checksums)
        if result.directives is not None:
            self.policy = self.policy.under(result.directives)
            self._input_filter.adopt(self.policy)
        return result.learned


def _clean(text: str) -> str:
    return strip_formatting(text).encode(errors="replace").decode()
