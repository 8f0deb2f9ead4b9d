"""`Brain`: a named set of learned lines, used under one channel's settings."""

import os
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from random import Random
from typing import Any, Self

from ..consent import people
from ..errors import BletherError
from ..filters.grave import GraveTalk
from ..filters.input import MAX_CHARACTERS, InputFilter
from ..filters.names import HiddenNames, hidden_names
from ..filters.output import OutputFilter
from ..markov.guides import pretrained
from ..markov.reply.values import Author, Prompt, Reply
from ..message import Message, Speaker, strip_formatting
from ..policy import Policy, default_policy
from ..store import forgetting, reading, sources
from ..store.chain import StoredChain
from ..store.database import Database
from ..store.forgetting import Cause, Chosen, ErasureKind, Selection
from ..store.reading import Provenance, Stats, describe, trace
from ..store.transitions import StoredIndex, newest_first, transitions
from .buffer import Buffer
from .replying import EMPTY_BRAIN, LOST_FOR_WORDS, Conversation, find_reply, stems

_LINES_A_BATCH = 20_000
_LINES_A_PAGE = 5000
_LONGEST_NOTICED = 10_000  # characters of a prompt that are searched for a grave subject

NOT_LEARNING = "learning is off"


class Brain:
    """Learns lines, replies from them and forgets them.

    `learn` runs `screen` and `keep`, and `reply` runs `notice`, `prompt`, `compose` and `note_reply`. The live bot
    calls these steps itself, to run `compose` on a worker thread and to learn a line only after answering it. All other
    methods are thread-safe, and can be used while a bot has the same database open.
    """

    def __init__(
        self,
        database: str | os.PathLike[str] | Database,
        channel: str | Policy | None = None,
        *,
        seed: int | None = None,
        buffer: Buffer | None = None,
        find_member: Callable[[str], Speaker | None] = lambda _: None,
        **settings: object,
    ) -> None:
        """`channel` is `NETWORK/#NAME`, and is needed if there are several brains. `settings` are channel settings.

        The live bot passes the `buffer` that all its brains share, and a way to find who is in the channel.
        """
        self._owns_database = not isinstance(database, Database)
        self.database = database if isinstance(database, Database) else Database(os.fspath(database))
        self.policy = channel if isinstance(channel, Policy) else default_policy(self.database, channel, settings)
        if "model" in settings and self.policy.settings.model:
            pretrained.load(self.policy.settings.model)
        self._buffer = buffer or Buffer(self.database)
        self.input_filter = InputFilter(self.policy, self._buffer.own_lines, self._buffer.clock, find_member, live=True)
        self.conversation, self.grave_talk = Conversation(), GraveTalk()
        self._rng, self._lock = Random(seed), threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._buffer.save_own_lines()
        if self._owns_database:
            self.database.close()

    @property
    def name(self) -> str:
        return self.policy.place.brain

    def adopt(self, policy: Policy) -> None:
        """Use new settings or directives from now on."""
        if policy.place != self.policy.place:
            self.conversation = Conversation()
        self.policy = policy
        self.input_filter.adopt(policy)

    def _adopt_directives(self) -> None:
        if (current := self._buffer.directives[self.policy.network.name]) is not self.policy.directives:
            self.adopt(Policy(self.policy.network, self.policy.configured, current))

    # Learning

    def learn(self, text: str | Iterable[str], *, nick: str = "", account: str | None = None) -> int:
        """Learn each line that passes the input filter, and return how many did."""
        lines = (line for part in ([text] if isinstance(text, str) else text) for line in part.splitlines())
        speaker, learned = Speaker(_clean(nick), account), 0
        with self._lock:
            while some := list(islice(lines, _LINES_A_BATCH)):
                self._buffer.store()  # This also reads the latest opt-outs and replies, which the filter needs.
                self._adopt_directives()
                for line in some:
                    if isinstance(
                        message := self.screen(Message(speaker, _clean(line), time=int(time.time()))), Message
                    ):
                        self.keep(message)
                learned += self._buffer.store()
        return learned

    def screen(self, message: Message) -> Message | str:
        """Return a line in the form in which it is to be learned, or the reason why it is not learned."""
        line: Message | str = self.input_filter.screen(message)
        if isinstance(line, Message) and not self.policy.learning:
            self.conversation.topic.append(line.text)
            line = NOT_LEARNING
        if isinstance(line, str):
            self._buffer.skipped[line] += 1
        return line

    def keep(self, line: Message) -> None:
        """Queue a line that has passed `screen`, to be stored with the buffer's next write."""
        self._buffer.learn(self.policy, line)

    # Speaking

    def reply(self, text: str = "", *, nick: str | None = None, insist: bool = False) -> str | None:
        """Return a reply, or None if there is nothing to say. With `insist`, try to use the words of `text` in it.

        Recent prompts from the same `nick` count as one conversation, so a bare "why?" stays on the subject. A grave
        subject gets a fixed reply.
        """
        with self._lock:
            self._buffer.read_directives()
            self._adopt_directives()
            if self.policy.redirects:  # The channel was renamed, so this policy lacks its blocked words.
                return None
            if fixed := self.notice(_clean(text), nick, time.monotonic()):
                self._buffer.note_own_line(fixed)
                return fixed
            prompt = self.prompt(_clean(text), None if nick is None else Speaker(nick), time.monotonic(), insist=insist)
            output, rng = OutputFilter(self.policy), Random(self._rng.getrandbits(64))
        if not (reply := self.compose(prompt, output, rng)):
            return None
        with self._lock:
            self.note_reply(prompt, reply, nick, time.monotonic())
        line = output.release(reply.text, addressed=False)
        return f"* {self.policy.network.nick} {line}" if reply.action else line

    def notice(self, text: str, nick: str | None, now: float) -> str | None:
        """Take note of what somebody said. If it is on a grave subject or follows one up, return the fixed reply."""
        subject = self.grave_talk.hear(text[:_LONGEST_NOTICED], nick, now) if self.policy.settings.careful else None
        return subject and subject.reply(self.policy.settings)

    def prompt(self, text: str, asker: Speaker | None, now: float, *, insist: bool = False) -> Prompt:
        """Build a `Prompt` from what somebody said and the conversation so far. `now` is on a monotonic clock."""
        nick = asker.nick if asker else None
        prompt = self.conversation.prompt(text[:MAX_CHARACTERS], nick, now, insist=insist)
        author = Author.of(asker) if asker and nick else None
        return prompt._replace(asker=author, wary=self.grave_talk.is_wary(nick, now))

    def compose(
        self,
        prompt: Prompt,
        output: OutputFilter,
        rng: Random,
        only: Collection[int] | None = None,
        called: float | None = None,
    ) -> Reply | None:
        """Search for a reply. This changes nothing, so any thread may call it. `only` lists speaker ids to imitate.

        `called` is the `time.monotonic` at which somebody asked. A language model's time limits count from then.
        """
        policy = self.policy
        with pretrained.take_turn(policy.settings.model, called) as model, self.database.reading() as connection:
            reply = find_reply(connection, policy, output, prompt, rng, only, model)
            if prompt.insist and only is None and self.leaves_out(prompt.text, reply.text if reply else ""):
                # Retry with no prompt, so that the reply does not reveal whether the words are unknown or withheld.
                reply = find_reply(
                    connection, policy, output, prompt._replace(text="", actions=False), rng, only, model
                )
            return reply

    def leaves_out(self, asked: str, reply: str) -> bool:
        """Whether `reply` has none of the words in `asked`.

        This does not read the stored lines, so the result reveals no more about them than the reply does.
        """
        wanted = stems(asked, self.policy.settings.language)
        return bool(wanted) and wanted.isdisjoint(stems(reply, self.policy.settings.language))

    def note_reply(self, prompt: Prompt, reply: Reply, nick: str | None, now: float) -> None:
        """Remember a reply as context for the next prompt, and so that it is not learned if somebody repeats it."""
        self.conversation.note(prompt.text, reply.text, nick, now)
        self._buffer.note_own_line(reply.text, quote=reply.quote)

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
        """Erase the lines that meet every condition given, clear their text from the file, and return their count."""
        if "" in (nick, phrase) or (nick, phrase, since) == (None, None, None):
            raise BletherError("say what to forget with nick, phrase or since")
        lines, kind = self.select(Selection(phrase=phrase, since=since), nick)
        return self.erase(lines, Cause(kind, via="library"))

    def select(self, selection: Selection, nick: str | None = None, *, all_brains: bool = False) -> Chosen:
        """Choose the lines to forget. `nick` is looked up on this network, unless `selection` has its speakers."""
        with self.database.reading() as connection:
            if nick and selection.speakers is None:
                selection = selection._replace(speakers=people.find_person(connection, self.policy.place.network, nick))
            lines = forgetting.choose(connection, selection._replace(brain=None if all_brains else self.name))
        if selection.lines is not None:
            return Chosen(lines, ErasureKind.REPLY)
        return Chosen(lines, ErasureKind.PHRASE if selection.phrase else ErasureKind.NICK if nick else ErasureKind.LAST)

    def preview(self, lines: Sequence[int]) -> dict[int, str]:
        """Return the text of these lines by id, without the lines or the names of people who have opted out."""
        with self.database.reading() as connection:
            opted_out = self.policy.directives.hidden_speakers(connection, self.policy.place.network)
            names, chain = hidden_names(connection, self.policy), StoredChain(connection, self.name, opted_out)
            return {line.id: names.anonymise(line.text) for line in chain.lines(lines)}

    def erase(self, lines: Sequence[int], cause: Cause, *, scrub: bool = True) -> int:
        """Erase lines, and return their count. `scrub` clears their text from the file, which takes long."""
        erased = forgetting.erase(self.database, lines, cause)
        if scrub:
            forgetting.scrub(self.database)
        return erased

    # Looking inside

    def stats(self) -> Stats:
        with self.database.reading() as connection:
            return describe(connection, self.name)

    def transitions(self, context: Sequence[str]) -> list[tuple[str, int]]:
        """Return the words that follow a context, with counts, commonest first. "" marks a line's start or end."""
        with self.database.reading() as connection:
            return transitions(connection, self.name, context, self.policy.ignored_speakers(connection))

    def shared_transitions(self, context: Sequence[str], asker: Speaker) -> list[tuple[str, int]]:
        """Like `transitions`, but omit opted-out people, and name only words that two people besides `asker` used."""
        with self.database.reading() as connection:
            hidden = self.policy.hidden_speakers(connection)
            return transitions(connection, self.name, context, hidden, shared=True, asker=Author.of(asker))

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
        """Yield each line with its origin, oldest first.

        Each page has its own transaction, because SQLite's write-ahead log would grow while a slow caller held one.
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
            yield from newest_first(connection, self.name, self.policy.ignored_speakers(connection))

    @contextmanager
    def walk_index(self) -> Iterator[StoredIndex]:
        with self.database.reading() as connection:
            yield StoredIndex(connection, self.name, self.policy.ignored_speakers(connection))


def _clean(text: str) -> str:
    return strip_formatting(text).encode(errors="replace").decode()
