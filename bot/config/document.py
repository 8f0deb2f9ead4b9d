"""Converts YAML nodes to plain data, recording line numbers, and reports values that YAML would silently misread."""

import os
import re
from urllib.parse import quote

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from .faults import Fault, Keys
from .paths import Origin
from .syntax import COMMENT, QUOTE_IT, hides_channel

MAX_VALUES = 50_000
MAX_DEPTH = 20

_IRC_SECRETS = ("password", "key", "token", "client_secret")
_FREE_TEXT = (*_IRC_SECRETS, "database", "brain", "owner")


class TooLargeError(Exception):
    """The data has too many values or levels, as happens when YAML aliases multiply or refer to themselves."""


class Document:
    """A config file as plain data. `data` holds only dicts, lists, strings and None; an unreadable value is None."""

    def __init__(self, root: Node, origin: Origin) -> None:
        self.faults: list[Fault] = []
        self._origin = origin
        self._lines: dict[Keys, int] = {(): root.start_mark.line + 1}
        self._values = 0
        self.data = self._read(root, (), 0)

    def line(self, keys: Keys) -> int:
        """Return the line number of a setting or, if the file lacks the setting, of the nearest enclosing section."""
        while keys not in self._lines:
            # A single value may be written in place of a list, so try dropping an index 0 before going up a level.
            keys = next((keys[:i] + keys[i + 1 :] for i in self._lone_items(keys)), keys[:-1])
        return self._lines[keys]

    def _lone_items(self, keys: Keys) -> list[int]:
        return [i for i, key in enumerate(keys) if key == 0 and keys[: i + 1] not in self._lines]

    def _read(self, node: Node, keys: Keys, depth: int) -> object:
        self._values += 1
        if self._values > MAX_VALUES or depth > MAX_DEPTH:
            raise TooLargeError
        if isinstance(node, MappingNode):
            return self._mapping(node, keys, depth + 1)
        if isinstance(node, SequenceNode):
            return self._sequence(node, keys, depth + 1)
        assert isinstance(node, ScalarNode)
        try:
            text = _scalar(node, keys)
            unused = self._origin.offline and keys and keys[-1] in _IRC_SECRETS
            return text and ("unread" if unused else expand(text, self._origin))
        except ValueError as error:
            self.faults.append(Fault(keys, str(error)))
            return None

    def _sequence(self, node: SequenceNode, keys: Keys, depth: int) -> list[object]:
        if node.flow_style and keys[-1:] == ("channels",) and hides_channel(_source(node)):
            self.faults.append(Fault(keys, COMMENT))
        self._lines.update({(*keys, index): item.start_mark.line + 1 for index, item in enumerate(node.value)})
        return [self._read(item, (*keys, index), depth) for index, item in enumerate(node.value)]

    def _mapping(self, node: MappingNode, keys: Keys, depth: int) -> dict[str, object]:
        merged: dict[str, object] = {}
        own: dict[str, object] = {}
        # Read `<<` merges first, so that a key which overrides a merged key also overrides its line number.
        for name, value in sorted(node.value, key=lambda pair: pair[0].value != "<<"):
            key, line = name.value, name.start_mark.line + 1
            if key == "<<":
                merged |= self._merge(value, keys, depth)
            elif not _is_key(name, value):
                message = "expected `key: value`; quote a value that holds a comma, and name a channel with `name:`"
                self.faults.append(Fault(keys, message, line))
            elif key in own:
                self.faults.append(Fault((*keys, key), f"duplicate key, first on line {self.line((*keys, key))}", line))
            else:
                self._lines[*keys, key] = line
                own[key] = self._read(value, (*keys, key), depth)
        return merged | own

    def _merge(self, node: Node, keys: Keys, depth: int) -> dict[str, object]:
        merged: dict[str, object] = {}
        for source in reversed(node.value) if isinstance(node, SequenceNode) else [node]:
            if isinstance(data := self._read(source, keys, depth), dict):
                merged |= data
            else:
                self.faults.append(Fault(keys, "<< takes the alias of a mapping", node.start_mark.line + 1))
        return merged


def _source(node: Node) -> str:
    return (node.start_mark.buffer or "")[node.start_mark.index : node.end_mark.index]


def _is_key(name: Node, value: Node) -> bool:
    """Whether a node is a real key, and so safe to show in an error. In `{password: one,two}`, `two` is not."""
    if not isinstance(name, ScalarNode) or not re.fullmatch(r"[\w -]{1,40}", name.value):
        return False
    return bool(_source(value)) or (name.end_mark.buffer or "").startswith(":", name.end_mark.index)


def _scalar(node: ScalarNode, keys: Keys) -> str | None:
    """Return a scalar's text, or None if it is empty or null. Raise ValueError if YAML has probably misread it."""
    text: str = node.value
    source, buffer = _source(node), node.end_mark.buffer or ""
    key = keys[-1] if keys else ""
    if source == "!":
        return source
    if source.startswith("!"):
        raise ValueError(f"YAML reads a leading ! as a tag; {QUOTE_IT}")
    if node.style:
        return text
    if source.startswith("&") and f"*{source[1:].partition(' ')[0]}" not in buffer:
        raise ValueError(f"YAML reads a leading & as an anchor; {QUOTE_IT}")
    if (not text or key in _FREE_TEXT) and re.compile(r" +#\S").match(buffer, node.end_mark.index):
        raise ValueError(f"{COMMENT}, or put a space after the # of a real comment")
    if text.startswith(tuple("“”„‘’")):
        raise ValueError("YAML does not know curly quotes; use straight ones")
    if "\n" in source:
        raise ValueError("runs on into the next line; check the indentation, and the space after each colon")
    is_name = isinstance(key, int) or key in ("nick", "name", "owner", "account", "brain", "prefix")
    return None if not text or (text in ("null", "Null", "NULL", "~") and not is_name) else text


_MAX_FILE_CHARACTERS = 4096
_REFERENCE = re.compile(r"\$\$\{|\$\{([^{}]*)\}")
_ESCAPE = "for a literal ${ write $${"


def expand(text: str, origin: Origin) -> str:
    """Replace each ${NAME} and ${file:PATH} in `text`, or raise ValueError. Inserted text is not expanded again."""
    scheme_end, credentials_end = text.find("://"), text.rfind("@")

    def replace(match: re.Match[str]) -> str:
        if match[1] is None:
            return "${"
        value = _file(match[1], origin) if match[1].startswith("file:") else _variable(match[1])
        # In a URL, a password's @, / or % would be read as syntax.
        return quote(value, safe="") if 0 < scheme_end < match.start() < credentials_end else value

    return _REFERENCE.sub(replace, text)


def _variable(name: str) -> str:
    if not name.isidentifier():
        raise ValueError("a reference is ${NAME} or ${file:PATH}; " + _ESCAPE)
    if value := os.environ.get(name):
        return value
    # Show the name only if it is upper case or has an underscore. Any other name may be part of a literal password.
    shown = name if name.isupper() or "_" in name else "that it names"
    raise ValueError(f"the environment variable {shown} is {'empty' if value == '' else 'not set'} ({_ESCAPE})")


def _file(reference: str, origin: Origin) -> str:
    path = origin.locate(reference.removeprefix("file:").strip())
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(_MAX_FILE_CHARACTERS + 1)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise ValueError(f"{path} is not UTF-8 text") from None
    if not text.strip() or len(text) > _MAX_FILE_CHARACTERS:
        raise ValueError(f"{path} must hold the value alone, in 1 to {_MAX_FILE_CHARACTERS} characters")
    return text.rstrip("\n")
