"""Writing and reading blether's export format: a JSON object for each message. Only `nick` and `text` are required."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping

from ..errors import LogError
from ..message import Message, Speaker, as_nick, strip_formatting
from ..wording import timestamp
from .fields import BAD_FIELD, identifier, one_line, own_words, seconds
from .options import NOT_UNDERSTOOD


def dump(message: Message, extra: Mapping[str, object]) -> str:
    """Return the message as one line of JSON. Unprintable characters are escaped, so it is safe on a terminal."""
    time = None if message.time is None else timestamp(message.time)
    speaker = message.speaker
    record = {"time": time, "nick": speaker.nick, "account": speaker.account, "text": message.text}
    optional = {
        "clock": message.clock,
        "id": message.id,
        "reply_to": message.reply_to,
        "to_bot": message.to_bot or None,
    }
    known = {key: value for key, value in optional.items() if value is not None}
    line = json.dumps({**record, "action": message.action, **known, **extra}, ensure_ascii=False)
    return line if line.isprintable() else "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in line)


def parse(line: str) -> object:
    """Return the JSON value in a line, or None if the line is not JSON."""
    try:
        return json.loads(line)
    except BAD_FIELD:
        return None


def is_record(record: object) -> bool:
    return isinstance(record, dict) and "nick" in record and "text" in record


def messages(
    records: Iterable[object], on_opt_outs: Callable[[object], None] = lambda _: None
) -> Iterator[Message | str]:
    """Yield each record's message, or the reason for skipping the record."""
    networks: set[str] = set()
    for record in records:
        if isinstance(record, dict) and isinstance(network := record.get("network"), str):
            networks.add(network)
        if len(networks) > 1:
            raise LogError("it holds lines from several networks; export and import them one --network at a time")
        if isinstance(record, dict) and "opt_outs" in record:
            on_opt_outs(record["opt_outs"])
        try:
            yield _message(record)
        except BAD_FIELD:
            yield NOT_UNDERSTOOD


def _message(record: object) -> Message | str:
    if not isinstance(record, dict):
        return NOT_UNDERSTOOD
    match {"account": None, "action": False, "clock": None} | record:
        case {
            "nick": str(nick),
            "text": str(text),
            "account": str() | None as account,
            "action": bool(action),
            "clock": int() | None as clock,
        } if clock is None or 0 <= clock < 24 * 60:
            # A record with `time` and `account` is taken to be from `blether export`, whose text is already clean.
            # Text from another program, or from --preview (which adds `skipped`), still has to be cleaned.
            exported = "time" in record and "account" in record and "skipped" not in record
            speaker = Speaker(strip_formatting(nick) if exported else as_nick(nick), account and as_nick(account))
            links = identifier(record.get("id")), identifier(record.get("reply_to"))
            time, to_bot = seconds(record.get("time")), record.get("to_bot") is True
            text = one_line(text) if exported else own_words(text)
            return Message(speaker, text, action, time, clock, exported, *links, to_bot=to_bot)
    return NOT_UNDERSTOOD
