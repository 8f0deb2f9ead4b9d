"""The bot's own format, both ways: a JSON object a line."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime

from ..errors import LogError
from ..message import Message, Speaker, strip_formatting
from ..wording import timestamp
from .options import EMPTY, NOT_UNDERSTOOD, UNDECODABLE
from .source import is_text

_NETWORK = re.compile(r'[{,] ?"network": ?"([^"]*)"')  # in a text, the quotes would be escaped


def dump(message: Message, extra: Mapping[str, object]) -> str:
    """One line, with no line ending and no character that could steer a terminal."""
    time = None if message.time is None else timestamp(message.time)
    speaker = message.speaker
    record = {"time": time, "nick": speaker.nick, "account": speaker.account, "text": message.text}
    clock = {} if message.clock is None else {"clock": message.clock}
    line = json.dumps({**record, "action": message.action, **clock, **extra}, ensure_ascii=False)
    return line if line.isprintable() else "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in line)


def load(line: str) -> Message | None:
    """The message in a line; None if it holds none, or a field is of the wrong kind."""
    try:
        record = json.loads(line)
        match {"account": None, "action": False, "time": None, "clock": None} | record:
            case {
                "nick": str(nick),
                "text": str(text),
                "account": str() | None as account,
                "action": bool(action),
                "time": str() | int() | None as time,
                "clock": int() | None as clock,
            } if clock is None or 0 <= clock < 24 * 60:
                # Only an export has both; a preview's text, or another program's, has yet to pass the rules.
                exported = "time" in record and "account" in record and "skipped" not in record
                speaker = Speaker(strip_formatting(nick), account and strip_formatting(account))
                return Message(
                    speaker, strip_formatting(text.replace("\n", " ")), action, _seconds(time), clock, exported
                )
    except (ValueError, TypeError, OverflowError, OSError, RecursionError):
        pass
    return None


def messages(lines: Iterable[str], skipped: Counter[str]) -> Iterator[Message]:
    networks: set[str] = set()
    for line in filter(str.strip, lines):
        networks.update(_NETWORK.findall(line))
        if len(networks) > 1:
            raise LogError("it holds several networks' people; export each by itself with --network, and import that")
        message = load(line)
        if not message:
            skipped[NOT_UNDERSTOOD] += 1
        elif not is_text(f"{message.text}{message.speaker.nick}{message.speaker.account}"):
            skipped[UNDECODABLE] += 1
        elif not message.text.strip():
            skipped[EMPTY] += 1
        else:
            yield message


def _seconds(time: str | int | None) -> int | None:
    if time is None:
        return None
    moment = datetime.fromisoformat(time) if isinstance(time, str) else datetime.fromtimestamp(time, UTC)
    return int(moment.astimezone(UTC).timestamp())
