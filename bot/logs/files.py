"""Paths to log files. A folder is taken only if its paths show a single conversation."""

import os
import re
import shlex
import stat
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from ..errors import LogError
from ..message import fold_name, strip_formatting
from ..wording import counted
from .dates import ENGLISH_MONTH
from .source import LogFile

__all__ = ["LogFile", "find_logs"]

_LISTED = 12
_SUFFIXES = re.compile(r"(?:\.(?:log|txt|weechatlog)(?:\.\d{1,3}|\.yesterday)?)?(?:\.(?:gz|bz2|xz))?$")
_DATE = re.compile(
    rf"""(?<![^-_. /]) (?: (?:19|20)\d\d (?:[-_.]?\d\d){{0,2}} (?:[-_.t]\d{{6}}\S*)? | \d\d[-_.]\d\d (?:[-_.]\d{{2,4}})?
                         | \d\d{ENGLISH_MONTH}\d{{4}} | \d{{6}} | (?:day|week|part)[-_]?\d+ ) (?![^-_. /])
      | (?<![^/]) (?:\d+|{ENGLISH_MONTH}) (?![^/])""",
    re.VERBOSE,
)
_CHANNEL = re.compile(r"#|%23|(?<![^/.])&")
_DOCUMENT = re.compile(r"\.(?:txt|md|rst|jsonl?)(?:\.(?:gz|bz2|xz))?$")
_SPEAKER = re.compile(r"^[^<\t]{0,48}(?:<[ @+]?([^\s>]+)>|\t[@+]?(\w\S*)\t)")


class _Conversation(NamedTuple):
    name: str
    private: bool = False
    loose: bool = False  # nothing shows a client's layout: it is a text, or a piece of a log that somebody named


def find_logs(paths: Sequence[str], channel: str) -> list[LogFile]:
    """The files that `paths` name, in order. `channel` is where they are to be learned, for the advice on refusal."""
    logs = []
    for name in paths:
        try:
            if name == "-":
                logs.append(LogFile("standard input"))
            elif Path(name).is_dir():
                logs += _folder(Path(name), channel)
            else:
                logs.append(_file(Path(name)))
        except OSError as error:
            raise LogError(f"{_shown(error.filename or name)}: cannot be read: {error.strerror}") from None
    return logs


def _file(path: Path) -> LogFile:
    status = path.stat()
    return LogFile(_shown(path), path, status.st_size if stat.S_ISREG(status.st_mode) else None)


def _shown(path: Path | str) -> str:
    return strip_formatting(os.fsencode(path).decode(errors="replace"))


def _folder(folder: Path, channel: str) -> list[LogFile]:
    paths = sorted(_walk(folder))
    if not paths:
        raise LogError(f"{_shown(folder)}: the folder holds no files")
    conversations = {path: _conversation(path, folder) for path in paths}
    rotated = {conversation.name for conversation in conversations.values() if not conversation.loose}
    found = defaultdict(list)
    for path, (name, private, loose) in conversations.items():
        if loose and name not in rotated:
            name = "" if _DOCUMENT.search(path.name) else name.rpartition("/")[0]
        found[_Conversation(name, private)].append(path)
    if len(found) > 1 or any(conversation.private for conversation in found):
        raise LogError(_advice(folder, found, channel))
    return [_file(path) for path in paths]


def _walk(folder: Path) -> Iterator[Path]:
    """Regular files only: ii keeps a pipe beside each log, and reading that would wait for ever."""
    for path in folder.iterdir():
        if path.name.startswith("."):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _walk(path)


def _conversation(path: Path, folder: Path) -> _Conversation:
    """Clients name a log after its network, its channel or person, and its date: take the date away."""
    below = _SUFFIXES.sub("", path.relative_to(folder).as_posix().lower())
    undated = _DATE.sub("", below)
    name = "/".join(filter(None, (_SUFFIXES.sub("", part.strip("-_. ")) for part in undated.split("/"))))
    whole = f"{folder.resolve().name.lower()}/{name}"
    if _CHANNEL.search(name) or (not name and _CHANNEL.search(whole)):
        return _Conversation(name)
    if _is_private(path, whole):
        return _Conversation(name, private=True)
    return _Conversation(name, loose=undated == below and ".weechatlog" not in path.name)


def _is_private(path: Path, name: str) -> bool:
    """Whether the log is filed under queries, or named after one of its two speakers."""
    if {"queries", "whispers"} & set(name.split("/")):
        return True
    try:
        with closing(_file(path).blocks("latin-1", Counter())) as blocks:
            matches = [_SPEAKER.match(strip_formatting(line)) for line in next(blocks)[:200]]
    except LogError:
        return False  # reading it will say what is wrong
    nicks = {fold_name(match[1] or match[2]) for match in matches if match}
    return len(nicks) <= 2 and any(
        re.search(rf"(?<![^-_./]){re.escape(nick)}(?![^-_./])", fold_name(name)) for nick in nicks
    )


def _advice(folder: Path, found: dict[_Conversation, list[Path]], channel: str) -> str:
    wanted = re.compile(rf"(?<![\w#])#?{re.escape(channel.lower().lstrip('#'))}(?![\w-])")
    ranked = sorted(found, key=lambda c: (c.private, not wanted.search(c.name), c))
    lines = [f"{_shown(folder)} holds several channels' logs or private queries, which do not belong in one brain:"]
    for conversation in ranked[:_LISTED]:
        count = len(found[conversation])
        kind = ", private" if conversation.private else ""
        name = found[conversation][0].relative_to(folder) if count == 1 else conversation.name
        lines.append(f"  {_shown(name) or 'other files'} ({counted(count, 'file')}{kind})")
    if len(ranked) > _LISTED:
        lines.append(f"  and {len(ranked) - _LISTED} more")
    example = "" if ranked[0].private else f", such as: {_glob(found[ranked[0]])}"
    lines.append(f"Name only the files to be learned in {channel}{example}")
    return "\n".join(lines)


def _glob(paths: list[Path]) -> str:
    """A shell pattern for files like the first: its path, with a star for each date."""
    fixed = len(os.path.commonpath(paths))
    first = _shown(paths[0])
    pieces = re.split(r"(?<![^-_. /])\d[-_.\d]*\d", first[fixed:])
    return "*".join(shlex.quote(piece) if piece else "" for piece in [first[:fixed] + pieces[0], *pieces[1:]])
