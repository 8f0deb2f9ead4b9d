"""Finding the files to import. A folder is accepted only if its paths show that it holds a single channel."""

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
from .source import LogFile, split_lines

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
_SPEAKER = re.compile(r"^[^<\t]{0,48}(?:<[ @+]?([^\s>]{1,160})>|\t[@+]?(\w\S{0,64})\t)")
_DISCORD = re.compile(r" \[(\d{15,20})\][^/]*\.json")  # DiscordChatExporter puts the channel's id in a file's name
_BESIDE_LOGS = re.compile(
    r"(?:^(?:readme|licen[cs]e|copying|changelog|contributing|makefile|cname|robots|thumbs|(?:md5|sha\d+)sums)(?![^.])"
    r"|\.(?:html?|css|js|php|py|pl|rb|sh|ya?ml|toml|ini|cfg|conf|lock|pid|sha\d+|md5|pdf|png|jpe?g|gif|svg|ico|webp|tgs"
    r"|mp[34]|mov|webm|ogg|opus|vcf|ttf|woff2?)$|-(?:wal|shm|journal)$)"
)
# This matches the suffix in kip_, kip|away and kip2, so that such variants of a nick count as one person.
_NICK_ENDING = re.compile(r"(?<=.)[_|`^\[{-].*|(?<=\D)\d+$")


class _Conversation(NamedTuple):
    name: str
    private: bool = False
    named_by_hand: bool = False  # The path has no channel and no date, so no client named the file.


def find_logs(paths: Sequence[str], channel: str, passed_over: list[str] | None = None) -> list[LogFile]:
    """List the files that `paths` name, in order. A folder's files that are not logs are added to `passed_over`.

    `channel` is the channel being imported into. It is used only in the error message when a folder is refused.
    """
    logs = []
    for name in paths:
        try:
            if name == "-":
                logs.append(LogFile("standard input"))
            elif Path(name).is_dir():
                logs += _folder(Path(name), channel, [] if passed_over is None else passed_over)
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


def _folder(folder: Path, channel: str, passed_over: list[str]) -> list[LogFile]:
    """Return a folder's logs. Raise LogError if they are from several channels, or if any is a private query."""
    everything = sorted(_walk(folder))
    if not everything:
        raise LogError(f"{_shown(folder)}: the folder holds no files")
    paths = [path for path in everything if not _is_beside_logs(path)] or everything
    conversations = {path: _conversation(path, folder) for path in paths}
    named = {conversation.name for conversation in conversations.values() if not conversation.named_by_hand}
    by_name = defaultdict(list)
    for path, conversation in conversations.items():
        by_name[conversation._replace(named_by_hand=conversation.name not in named)].append(path)
    found: dict[_Conversation, list[Path]] = defaultdict(list)
    for (name, _, named_by_hand), files in by_name.items():
        if _is_private(files, name, folder):
            found[_Conversation(name, private=True)] += files
        elif not named_by_hand:
            found[_Conversation(name)] += files
        elif not named or any(map(_speakers, files)):  # Beside a client's logs, keep other files only if they are chat.
            found[_Conversation("" if _DOCUMENT.search(files[0].name) else name.rpartition("/")[0])] += files
    if len(found) > 1 or any(conversation.private for conversation in found):
        raise LogError(_advice(folder, found, channel))
    [logs] = map(set, found.values())
    passed_over += [_shown(path) for path in everything if path not in logs]
    return [_file(path) for path in everything if path in logs]


def _is_beside_logs(path: Path) -> bool:
    return bool(_BESIDE_LOGS.search(path.name.lower())) and not _CHANNEL.search(path.name)


def _walk(folder: Path) -> Iterator[Path]:
    """Yield regular files only. The ii client keeps a pipe beside each log, and reading it would wait for ever."""
    for path in folder.iterdir():
        if path.name.startswith("."):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _walk(path)


def _conversation(path: Path, folder: Path) -> _Conversation:
    """Name a file's conversation by its path without the date, which leaves the network and the channel or person."""
    below = _SUFFIXES.sub("", path.relative_to(folder).as_posix().lower())
    undated = _DATE.sub("", below)
    name = "/".join(filter(None, (_SUFFIXES.sub("", part.strip("-_. ")) for part in undated.split("/"))))
    if discord := _DISCORD.search(below):
        return _Conversation(below[: discord.end(1) + 1])
    if _is_channel(name, folder):
        return _Conversation(name)
    return _Conversation(name, named_by_hand=undated == below and ".weechatlog" not in path.name)


def _is_channel(name: str, folder: Path) -> bool:
    return bool(_CHANNEL.search(name or folder.resolve().name))


def _is_private(files: list[Path], name: str, folder: Path) -> bool:
    """Whether the logs are in a queries or whispers folder, or are named after a speaker and mostly have two people."""
    if _is_channel(name, folder):
        return False
    whole = fold_name(f"{folder.resolve().name}/{name}")
    if {"queries", "whispers"} & set(whole.split("/")):
        return True
    files_with_two = files_with_three = 0
    for nicks in map(_speakers, files):
        namesakes = {nick for nick in nicks if re.search(rf"(?<![^-_./]){re.escape(nick)}(?![^-_./])", whole)}
        others = {_NICK_ENDING.sub("", nick) for nick in nicks} - {_NICK_ENDING.sub("", nick) for nick in namesakes}
        if len(others) > 2:
            return False
        files_with_three += len(others) == 2
        files_with_two += len(others) < 2 and bool(namesakes)
    return files_with_two > 4 * files_with_three


def _speakers(path: Path) -> set[str]:
    """Return the case-folded nicks that speak in a file's first lines."""
    try:
        with closing(_file(path).texts("latin-1")) as texts:
            lines = next(split_lines([next(texts, "") + "\n"], Counter()))
    except LogError:
        return set()  # The import will report the error when it reads the file.
    matches = (_SPEAKER.match(strip_formatting(line)) for line in lines[:200])
    return {fold_name(match[1] or match[2]) for match in matches if match}


def _advice(folder: Path, found: dict[_Conversation, list[Path]], channel: str) -> str:
    wanted = re.compile(rf"(?<![\w#])#?{re.escape(channel.lower().lstrip('#'))}(?![\w-])")
    ranked = sorted(found, key=lambda c: (c.private, not wanted.search(c.name), -len(found[c]), c))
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
    """Return a shell pattern for these files: the first path, with a star in place of each date."""
    fixed = len(os.path.commonpath(paths))
    first = _shown(paths[0])
    pieces = re.split(r"(?<![^-_. /])\d[-_.\d]*\d", first[fixed:])
    return "*".join(shlex.quote(piece) if piece else "" for piece in [first[:fixed] + pieces[0], *pieces[1:]])
