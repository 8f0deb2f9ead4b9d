"""Replies with no network, by the same policy and through the same gate as in the channel."""

from contextlib import suppress
from random import Random
from typing import Self

from ..config.settings import Channel, Network
from ..errors import StoreError
from ..message import strip_formatting
from ..store import marks, said
from ..store.database import Database
from .echoes import Echoes
from .gate import Gate
from .policy import Policy
from .rules import MAX_CHARACTERS
from .voice import Thread, find_reply


class Solo:
    def __init__(self, database: Database, network: Network, channel: Channel, rng: Random) -> None:
        self._database, self._network, self._channel, self._rng = database, network, channel, rng
        self.thread = Thread()
        self._echoes = Echoes()
        self._checksums: list[int] = []
        self._revision: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Have the replies known again, should they be pasted or imported. A database that is read-only still talks."""
        if self._checksums:
            with suppress(StoreError), self._database.writing() as connection:
                said.add(connection, self._checksums[-said.KEPT :])

    def reply(self, text: str, *, insist: bool = False) -> str:
        text = strip_formatting(text[:MAX_CHARACTERS]).encode(errors="replace").decode()
        with self._database.reading() as connection:
            if (revision := marks.revision(connection)) != self._revision:
                self._revision, self._policy = revision, Policy.load(connection, self._network, self._channel)
            gate = Gate(self._policy)
            reply = find_reply(connection, self._policy, gate, self.thread.prompt(text, insist=insist), self._rng)
        if isinstance(reply, str):
            return reply
        self.thread.replies.append(reply.text)
        self._checksums += self._echoes.said(reply.text, quote=reply.quote)
        line = gate.release(reply.text, addressed=False)
        return f"* {self._network.nick} {line}" if reply.action else line
