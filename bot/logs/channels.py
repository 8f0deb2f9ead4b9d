"""Taking one channel from a database or a log that holds several."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ..errors import LogError
from ..message import fold_name, strip_formatting
from .dates import STAMP, parse_stamp
from .options import ELSEWHERE, Options
from .shapes import SHAPES, speech_pattern, split_stamp

_MAX_LISTED = 20
_NETWORK = re.compile(r"[^#&]*/")
_CHANNEL = re.compile(r"(?:[\w.-]+[/.:])?[#&]")  # #chat or libera/#chat
_FIRST_WORD = re.compile(r"\[?([^\s<>\[\]]{1,100}?)\]?:?(?: ?\| ?|[ \t]{1,32})")
_STAMP = re.compile(STAMP)


def choose(names: Iterable[str], options: Options) -> str:
    """Return the channel that --from names, else the only channel, else the channel named like the import's target.

    Each name is `#channel` or `network/#channel`.
    """
    names = sorted(set(names))
    network, channel = options.target
    if options.from_channel:
        wanted = [options.from_channel]
    elif len(names) == 1:
        return names[0]
    else:
        wanted = [f"{network}/{channel}", channel]
    for name in wanted:
        if len(found := [candidate for candidate in names if _is_called(candidate, name)]) == 1:
            return found[0]
    if not names:
        raise LogError("it holds no channel, and private queries are never imported")
    shown = [strip_formatting(name)[:200] for name in found or names]
    cause = f"it holds no {options.from_channel}" if options.from_channel and not found else "it holds several channels"
    more = [f"and {len(shown) - _MAX_LISTED} more"] if shown[_MAX_LISTED:] else []
    listed = "".join(f"\n  {name}" for name in shown[:_MAX_LISTED] + more)
    raise LogError(f"{cause}. Choose one, as with --from {shlex.quote(shown[0])}:{listed}")


def _is_called(name: str, wanted: str) -> bool:
    """Whether `wanted` refers to the channel `name`. `wanted` may leave out the network or the `#`."""
    name, wanted = fold_name(name), fold_name(wanted)
    network = _NETWORK.match(name)
    channel = name[network.end() :] if network else name
    if channel in (wanted, f"#{wanted}") or f"#{channel}" == wanted:
        return True
    return len(wanted) > len(channel) and f"/{name}".endswith(f"/{wanted}")


def in_first_column(sample: Sequence[str]) -> set[str]:
    """Return the channels of a log that starts each line with the channel's name, or no names for any other file."""
    columns = list(filter(None, map(_first_column, sample)))
    if 2 * len(columns) <= len(sample):
        return set()
    rests = [column.string[column.end() :] for column in columns]
    if not any(speech_pattern(shape).match(rest) for rest in rests for shape in SHAPES):
        return set()
    names = {column[1] for column in columns}
    if channels := set(filter(_CHANNEL.match, names)):
        return channels  # The names without a # are private queries.
    # A column of differing words without a # could be nicks, unless `<nick> text` follows on most lines.
    is_irc = 2 * sum(map(bool, map(speech_pattern("irc").match, rests))) > len(rests)
    return names if (is_irc or len(names) == 1) and not _may_be_weekdays(columns) else set()


def only(channel: str, lines: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    """Drop the lines whose first column names another channel, and take that column off the rest."""
    for line in lines:
        column = _FIRST_WORD.match(line)
        if column and column[1].lower() == channel.lower():
            yield line[column.end() :]
        elif _first_column(line[:1000]):
            skipped[ELSEWHERE] += 1
        else:
            yield line


def _first_column(line: str) -> re.Match[str] | None:
    """Match a word before a timestamp, or a #channel before a timestamp or a `<nick>`."""
    if not (word := _FIRST_WORD.match(line)):
        return None
    if _CHANNEL.match(word[1]):
        return word if line.startswith("<", word.end()) or _STAMP.match(line, word.end()) else None
    if not word[1][0].isalpha() or not (stamp := _STAMP.match(line, word.end())):
        return None
    # If the word changes how the timestamp is parsed, as in `Mar 05 12:00`, it is a month and not a channel.
    with_word = split_stamp(line)[0]
    return None if with_word and parse_stamp(with_word) != parse_stamp(stamp[0]) else word


def _may_be_weekdays(columns: Sequence[re.Match[str]]) -> bool:
    """Whether the first words may be weekdays, in any language: each starts a timestamp, and is fixed for its date."""
    stamps = [(split_stamp(column.string)[0], column[1]) for column in columns]
    dates_and_words = {(date.written, word) for stamp, word in stamps if stamp and (date := parse_stamp(stamp).date)}
    dates = {date for date, _ in dates_and_words}
    return all(stamp for stamp, _ in stamps) and len(dates) == len(dates_and_words)
