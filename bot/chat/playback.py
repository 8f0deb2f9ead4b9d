"""Obeys opt-outs in the history that a bouncer plays back. Other commands there are ignored, and none is answered."""

from ..brain import consent
from ..brain.directives import Directive, Kind
from ..brain.policy import Policy
from ..message import Message
from .commands import Request
from .nicks import NickTracker
from .services import Services

_REMEMBERED = 2000


class Playback:
    def __init__(self, services: Services, nicks: NickTracker) -> None:
        self._services, self._nicks = services, nicks
        self._made: dict[str, list[Directive]] = {}  # the opt-outs that playback has made, by mask

    def hear(self, policy: Policy, message: Message, request: Request) -> None:
        (command, words), speaker = request, message.speaker
        person = speaker.mask or speaker.nick
        if command.name == "optout" or (command.name, words.lower()) == ("forgetme", "confirm"):
            opted_in = consent.last_opt_in(policy.directives, speaker.nick)
            if opted_in <= (message.time or 0) and (new := consent.missing(policy, Kind.OPT_OUT, speaker)):
                self._nicks.add(speaker, new)
                if len(self._made) < _REMEMBERED:
                    self._made[person] = new
        elif command.name == "optin":
            # Undo only an opt-out that playback made. Any other opt-out may be newer than this opt-in.
            self._services.buffer.change(remove=self._made.pop(person, ()))
