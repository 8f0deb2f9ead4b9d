"""Parses text into YAML nodes, and explains syntax errors. No message quotes the text, which may hold a password."""

import re

import yaml

from .faults import Fault

QUOTE_IT = "put the value in quotes"
COMMENT = 'YAML reads an unquoted # as the start of a comment; put the value in quotes, as in "#chat"'

_MAX_REPAIRS = 10
_ENTRY = re.compile(r"(?P<lead> *(?:- +)*(?:(?P<key>\w+): +)?)(?P<value>.*)")
_QUOTED = re.compile(r"\"[^\"\n]*\"|'[^'\n]*'")
_STRAYS = {
    r" *\t": "is indented with a tab; use plain spaces",
    r" *[^\S \t]": "is indented with a special space; use plain spaces",
    r"[ -]*(?:-|\w+ *:) *[^\S \t]": "has a special space, such as a no-break space, before its value; retype it",
    r" *```": "is a Markdown code fence; remove the line",
}


def parse(text: str) -> tuple[yaml.Node | None, list[Fault]]:
    """Return the root node (None if the text is empty or cannot be parsed) and the faults. Scalars stay as strings.

    A value that breaks the syntax is reported and replaced by `[]`, so that the rest of the file is checked too.
    """
    lines = [line.rstrip() for line in re.split(r"\r\n?|\n", text)]
    lines = ["" if line.lstrip().startswith("#") and "\t" in line else line for line in lines]
    if faults := _stray_characters(lines):
        return None, faults
    while len(faults) < _MAX_REPAIRS:
        try:
            return yaml.compose("\n".join(lines), yaml.BaseLoader), faults
        except yaml.reader.ReaderError as error:
            number = "\n".join(lines).count("\n", 0, error.position) + 1
            return None, [Fault((), "holds a control character; remove it", number)]
        except (RecursionError, ValueError, OverflowError):
            return None, [Fault((), "is nested too deeply, or has a \\ escape that names no character")]
        except yaml.MarkedYAMLError as error:
            index, message, in_value = _diagnose(error, lines)
            entry = _ENTRY.match(lines[index])
            assert entry  # every part of the pattern is optional
            if not any(fault.line == index + 1 for fault in faults):
                faults.append(Fault((entry["key"],) if entry["key"] else (), message, index + 1))
            if not in_value or entry["value"] == "[]" or not entry["lead"].strip():
                break
            lines[index] = entry["lead"] + "[]"
    return None, faults


def hides_channel(text: str) -> bool:
    """Whether a list in brackets has an unquoted `#name` as an item, which YAML would read as a comment."""
    return re.search(r"(?:^|[\[,:]) *+#[\w#]", _QUOTED.sub("''", text).partition("# ")[0], re.MULTILINE) is not None


def _stray_characters(lines: list[str]) -> list[Fault]:
    """Detect characters that creep in when a config is pasted from a web page or a chat."""
    return [
        Fault((), message, number)
        for number, line in enumerate(lines, 1)
        for pattern, message in _STRAYS.items()
        if re.match(pattern, line)
    ]


def _diagnose(error: yaml.MarkedYAMLError, lines: list[str]) -> tuple[int, str, bool]:
    """Return the index of the faulty line, a message, and whether the fault is in the value part of that line."""
    problem, context = error.problem or "", error.context or ""
    found = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    begun = min(error.context_mark.line, found) if error.context_mark else found
    if "flow" in context or "flow" in problem:
        for index in range(found, -1, -1):
            if re.match(r"[^#]*[\[{]", lines[index]) and hides_channel(lines[index]):
                return index, COMMENT, True
    if "'\\t'" in problem:
        return found, "holds a tab; use spaces", False
    if "escape" in problem:
        return found, "a \\ is special in double quotes; use single quotes", True
    if "quoted" in context:
        return begun, "a quote is not closed", True
    if re.search(r"alias|anchor|tag|cannot start|block scalar|directive", f"{context} {problem}"):
        return found, f"YAML gives a meaning to a leading *, &, !, @, %, |, > or backtick; {QUOTE_IT}", True
    if re.match(r"(?:sequence entries|mapping keys) are not allowed", problem):
        return found, f"YAML gives a meaning to a lone - or ?; {QUOTE_IT}, or start a list on the next line", True
    if "flow" in context:
        return begun, f"a bracket is not closed, or holds a stray comma, ? or colon; close it, or {QUOTE_IT}", True
    if "document" in context:
        return found, "a second YAML document starts here; remove the ---", False
    if "simple key" in context:
        return begun, "expected `key: value`, with a space after the colon", False
    return (
        found,
        "is not valid YAML; check the indentation, quotes and space after the colon here and on the line before, "
        'and write a list as ["one", "two"]',
        False,
    )
