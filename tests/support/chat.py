"""The chat layer on a real database, with a list in place of the network."""

import asyncio
from itertools import count
from pathlib import Path
from random import Random

from blether.chat import chores
from blether.chat.network_bot import NetworkBot
from blether.chat.services import Services
from blether.config.paths import Origin
from blether.config.settings import Config
from blether.message import Message, Speaker, fold_name
from blether.store.reading import messages


def person(nick, account=None, *, operator=False, bot=False, host=None):
    return Speaker(nick, account, f"{nick}!user@{host or nick}.example", bot, operator)


ANN, BOB = person("ann"), person("bob")
OP = person("op", operator=True)
ADMIN = person("boss", "boss")


def network(**settings):
    defaults = {"name": "local", "host": "127.0.0.1", "owner": "keeper", "admins": ["account:boss"], "cooldown": 0}
    data = {"networks": [defaults | {"channels": ["#chat", "#other"]} | settings]}
    return Config.model_validate(data, context=Origin(Path())).networks[0]


class ListLink:
    nick = "blether"
    has_private_messages = True
    fold = staticmethod(fold_name)
    _numbers = count(1)

    def __init__(self, has_accounts):
        self.has_accounts = has_accounts
        self.sent, self.delays, self.channels, self.present = [], [], {}, {}
        self.stays = {}  # everybody is taken to be here
        self.dropped = set()  # the targets whose whole queue was dropped

    def members(self, channel):
        return self.present.setdefault(channel, {})

    def stay(self, nick):
        return self.stays.setdefault(fold_name(nick), next(self._numbers))

    def hindrance(self, channel):
        return None

    def max_text_bytes(self, target, action):
        return 400

    def send(self, target, text, *, action=False, urgent=False, reply_to=None, sources=(), delay=0):
        self.delays.append(delay)
        self.sent.append((target, f"/me {text}" if action else text))

    def set_channels(self, channels):
        self.channels = dict(channels)

    def drop_queued(self, target, sources=None):
        if sources is None:
            self.dropped.add(target)

    def pause_queued(self, target):
        return lambda: None

    def rejoin(self, channel):
        """Nobody is kicked here."""


class Chat:
    def __init__(self, database, *, accounts=False, **settings):
        self.database, self.link, self.now = database, ListLink(accounts), 1_800_000_000.0
        self.set_back = 0  # seconds by which the date has been, which time itself cannot be
        self._runner = asyncio.Runner()
        self.services = Services(database, Random(1), lambda: self.now - self.set_back, lambda: self.now)
        self.buffer = self.services.buffer
        self._keeping = self._runner.get_loop().create_task(self.buffer.run())
        self.run(self.buffer.flush())
        self.bot = NetworkBot(network(**settings), self.link, self.services, reload=None)
        self.services.directives.on_change, self.buffer.on_erasure = self.bot.follow_directives, self.bot.drop_text
        self.buffer.on_deletion = self.bot.drop_lines

    def close(self):
        self.buffer.stop()
        self._runner.get_loop().run_until_complete(self._keeping)
        self._runner.close()
        self.services.close()

    def run(self, work):
        return self._runner.run(work)

    def enter(self, *speakers, channel="#chat"):
        self.link.members(channel).update((fold_name(speaker.nick), speaker) for speaker in speakers)

    def leave(self, speaker):
        """Whoever has the nick next is somebody else."""
        self.link.stays.pop(fold_name(speaker.nick), None)

    def rename(self, speaker, nick):
        self.link.stays[fold_name(nick)] = self.link.stay(speaker.nick)
        self.link.stays[fold_name(speaker.nick)] = 0
        renamed = speaker._replace(nick=nick, mask=speaker.mask.replace(speaker.nick, nick, 1))
        self.bot.renamed(renamed, speaker.nick)
        return renamed

    def say(self, speaker, *texts, channel="#chat"):
        """Lines that arrive in one read. Gives the bot's answers; a channel of None is private."""

        async def deliver():
            for text in texts:
                action = text.startswith("/me ")
                lines = tuple(text.split("\n")) if "\n" in text else ()
                text = text.removeprefix("/me ").replace("\n", " ")
                self.bot.hear(channel, Message(speaker, text, action, int(self.now), lines=lines))
            await self.bot.responder.finish()

        if channel and speaker.operator:
            self.enter(speaker, channel=channel)
        before = len(self.link.sent)
        self.run(deliver())
        return [text for _, text in self.link.sent[before:]]

    def ask(self, speaker, text, channel="#chat"):
        (answer,) = self.say(speaker, text, channel=channel)
        return answer

    def expire(self):
        self.run(chores.Expiry(self.services).run([self.bot.settings]))

    def stored(self, brain="local/#chat"):
        assert self.run(self.buffer.flush())
        with self.database.reading() as connection:
            return [message.text for message, _ in messages(connection, brain)]
