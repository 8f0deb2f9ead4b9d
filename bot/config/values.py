"""The types of setting values. Errors never quote a value, since it may come from a secret variable or file."""

import codecs
import ipaddress
import re
from collections.abc import Iterable
from datetime import timedelta
from difflib import get_close_matches
from typing import Annotated, TypeVar

import Stemmer
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr

from ..languages import WITHOUT_STEMMER, language_name, stemmer
from ..message import NICK_CHARACTER

LONGEST = timedelta(days=100 * 365)

_UNITS = {
    "s sec secs second seconds": 1,
    "m min mins minute minutes": 60,
    "h hr hrs hour hours": 3600,
    "d day days": 86400,
    "w wk wks week weeks": 7 * 86400,
    "mo month months": 30 * 86400,
    "y yr yrs year years": 365 * 86400,
}
_SECONDS = {name: seconds for names, seconds in _UNITS.items() for name in names.split()}
_PART = r"([0-9]+(?:\.[0-9]+)?)\s*([a-z]+)[\s,]*"
_MAX_CHARACTERS = 64
_LINE_BYTES = 300


def parse_duration(text: str) -> timedelta:
    """Parse a duration such as `90s`, `1h30m` or `90 days`. A month is 30 days and a year is 365."""
    if re.search(r"[0-9]\s?M(?![A-Za-z])", text):
        raise ValueError("M could be minutes or months: write min or mo")
    text = text.strip().lower()
    well_formed = len(text) <= _MAX_CHARACTERS and re.fullmatch(f"(?:{_PART})+", text)
    parts = re.findall(_PART, text) if well_formed else []
    if not parts or any(unit not in _SECONDS for _, unit in parts):
        raise ValueError("a duration is a number and a unit, such as 90s, 30m, 2h, 7d, 4w, 1y or 1h30m")
    seconds = sum(float(number) * _SECONDS[unit] for number, unit in parts)
    if not 1 <= seconds <= LONGEST.total_seconds():
        raise ValueError("a duration must be between 1 second and 100 years")
    return timedelta(seconds=seconds)


_CONTROL = r"\x00-\x1f\x7f-\x9f"
_PIECE = rf"[^\s{_CONTROL},!@]+"
_ACCOUNT = rf"account:[^\s{_CONTROL},*?]+"
_ASCII = bytes(range(128))

# These patterns also validate the arguments of chat commands.
CHANNEL_NAME = rf"[#&+!][^\s{_CONTROL},]{{0,199}}"
CHANNEL_KEY = rf"(?!:)[^\s{_CONTROL},]{{1,100}}"
PERSON = rf"{_ACCOUNT}|[^\s{_CONTROL},!@:]+(!{_PIECE}@{_PIECE})?"


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Return a "; did you mean ...?" clause with the choice nearest to `word`, or "" if no choice is close."""
    return "".join(f"; did you mean `{near}`?" for near in get_close_matches(word.lower(), list(choices), n=1))


def _matching(pattern: str, message: str) -> AfterValidator:
    def check(value: str | SecretStr) -> str | SecretStr:
        if not re.fullmatch(pattern, value.get_secret_value() if isinstance(value, SecretStr) else value):
            raise ValueError(message)
        return value

    return AfterValidator(check)


def _as_list(value: object) -> object:
    if value is None:
        return ()
    return (value,) if isinstance(value, str | dict) else value


def _host(host: str) -> str:
    try:
        return str(ipaddress.ip_address(host.removeprefix("[").removesuffix("]")))
    except ValueError:
        if len(host) > 253 or not re.fullmatch(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?", host):
            raise ValueError("must be a host name or IP address alone, with no irc:// and no port") from None
        return host


def is_loopback(host: str) -> bool:
    """Whether a host is a loopback address or "localhost". No DNS lookup is made."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower().removesuffix(".") == "localhost"


def _service_url(url: str) -> str:
    match = re.fullmatch(r"(https?)://(\[[0-9a-fA-F:]+\]|[\w.-]+)(:[0-9]{1,5})?(/[\w./~-]*)?", url, re.ASCII)
    if not match or (match[1] == "http" and not is_loopback(match[2].strip("[]"))):
        raise ValueError("must be an https:// address, or an http:// one on this machine")
    return url.rstrip("/")


def _admin(entry: str) -> str:
    if re.fullmatch(_ACCOUNT, entry):
        return entry
    if not re.fullmatch(f"{_PIECE}!{_PIECE}@{_PIECE}", entry):
        raise ValueError('anyone can take a nick, so write account:NAME or a mask such as "*!*@user/alice"')
    if not any(character.isalnum() for character in entry.rpartition("@")[2]):
        raise ValueError("a mask whose host is all wildcards lets anyone in; name the host, or write account:NAME")
    return entry


def _language(name: str) -> str:
    name = language_name(name.lower())
    try:
        stemmer(name)
    except (KeyError, UnicodeError):
        known = sorted([*Stemmer.algorithms(), *WITHOUT_STEMMER])
        raise ValueError("unknown language" + (suggestion(name, known) or f"; use {', '.join(known)}")) from None
    return name


def _line(text: str) -> str:
    """Join a text that is written over several lines of YAML into one line, which must fit into an IRC message."""
    text = " ".join(text.split())
    if not 0 < len(text.encode(errors="replace")) <= _LINE_BYTES or re.search(f"[{_CONTROL}]", text):
        raise ValueError(f"must be a line of 1 to {_LINE_BYTES} bytes, with no control character")
    if text.lower() in ("false", "true", "no", "yes", "off", "on", "none"):
        raise ValueError("must be the line to say, and is no switch; `careful: false` turns the fixed lines off")
    return text


def _encoding(name: str) -> str:
    try:
        # Also decode each byte alone, to catch codecs in which an ASCII byte starts an escape sequence.
        fits = _ASCII.decode().encode(name) == _ASCII and all(bytes([b]).decode(name) == chr(b) for b in _ASCII)
    except (LookupError, ValueError):
        fits = False
    if not fits or "escape" in codecs.lookup(name).name:
        raise ValueError("must be a text encoding that extends ASCII, such as utf-8, latin-1 or cp1251")
    return codecs.lookup(name).name


def _long_span(value: object) -> object:
    """Parse a retention or backup interval. `6m` is refused: if months were meant, minutes would erase data early."""
    if not isinstance(value, str):
        return value
    span, units = parse_duration(value), re.findall("[a-z]+", value.lower())
    if "m" in units and not any(unit[0] in "hs" for unit in units):
        raise ValueError("m could be minutes or months: write min or mo")
    return span


def _retention(value: object) -> object:
    if not isinstance(value, str):
        return value
    try:
        return None if value.lower() == "forever" else _long_span(value)
    except ValueError as error:
        raise ValueError(f"{error}; to keep everything, write forever") from None


_Item = TypeVar("_Item")
Several = Annotated[tuple[_Item, ...], BeforeValidator(_as_list)]

Seconds = Annotated[float, Field(ge=0, le=86400, allow_inf_nan=False)]
Minutes = Annotated[float, Field(ge=0, le=10080, allow_inf_nan=False)]
Chance = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
WordCount = Annotated[int, Field(ge=1, le=80)]
Port = Annotated[int, Field(ge=1, le=65535)]
Interval = Annotated[timedelta, Field(gt=timedelta(0)), BeforeValidator(_long_span)]
Retention = Annotated[Annotated[timedelta, Field(gt=timedelta(0))] | None, BeforeValidator(_retention)]

Host = Annotated[str, AfterValidator(_host)]
ServiceUrl = Annotated[str, AfterValidator(_service_url)]
Admin = Annotated[str, AfterValidator(_admin)]
Language = Annotated[str, AfterValidator(_language)]
Line = Annotated[str, AfterValidator(_line)]
Encoding = Annotated[str, AfterValidator(_encoding)]
Name = Annotated[str, _matching(rf"[^{_CONTROL}]{{1,255}}", "must be one line of 1 to 255 characters")]
Owner = Annotated[str, _matching(rf"[^{_CONTROL}]{{0,100}}", "must be one line of at most 100 characters")]
Prefix = Annotated[str, _matching(rf"[^\s{_CONTROL}]{{1,16}}", 'must be 1 to 16 characters and no space, such as "!"')]
Word = Annotated[str, _matching(rf"[^\s{_CONTROL}]{{1,100}}", "must be one word; list several as [one, two]")]
Nick = Annotated[
    str,
    _matching(
        rf"(?![\d-]){NICK_CHARACTER}{{1,64}}",
        "a nick is up to 64 letters, digits and []\\`_^{|}-, with no space, and no digit or - first",
    ),
]
ChannelName = Annotated[
    str,
    _matching(
        CHANNEL_NAME,
        'a channel name starts with #, is in quotes and has no space or comma: "#chat", or ["#one", "#two"]',
    ),
]
Person = Annotated[
    str,
    _matching(
        PERSON,
        "must be one nick, nick!user@host mask or account:NAME; list several as [one, two]",
    ),
]
Password = Annotated[SecretStr, _matching(r"[^\r\n\0]{1,400}", "must be one line of 1 to 400 characters")]
_TOKEN = _matching(r"[!-~]{1,400}", "must be one word of at most 400 ASCII characters")
Token = Annotated[str, _TOKEN]
SecretToken = Annotated[SecretStr, _TOKEN]
ChannelKey = Annotated[
    SecretStr,
    _matching(CHANNEL_KEY, "must be 1 to 100 characters, with no space, comma or leading colon"),
]
