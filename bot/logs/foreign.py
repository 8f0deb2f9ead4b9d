"""Text that is neither a log nor prose. Learning it would teach markup, and names that nobody can erase."""

import re
from collections import Counter
from collections.abc import Sequence

_TAGS = "a|b|i|p|br|hr|em|tt|td|tr|li|ul|div|img|pre|font|span|table|strong|h[1-6]"
# A closing tag, an attribute or an entity; a bare <b> could be somebody's nick.
MARKUP = re.compile(
    rf"</[A-Za-z][\w:-]{{0,30}}>|<[A-Za-z][\w:-]{{0,30}} [\w:-]{{1,30}}=[\"'\w]|<(?:{_TAGS}) ?/>|<br>|<p>\S"
    r"|&(?:nbsp|lt|gt|amp|quot|#x?\d{2,5});"
)
_TO_TEXT = "Save it as plain text, or use the log that it was made from"
_DESCRIBE = "If it is a chat, describe its lines with --pattern"
_SUBTITLES = "a subtitle file"
# What it is, what would work, how its first line looks, and how many of its lines do.
_KINDS = (
    (_SUBTITLES, "Take out the times, names and markup", r"WEBVTT|\[Script Info\]",
     r"^(?:[\d:]{4,8}[.,]\d{2,3}(?: ?--> ?|,)[\d:]{4,8}[.,]\d|Dialogue: |\{\d+\}\{\d+\}|\[\d\d:\d\d\.\d\d\]\w)"),
    ("HTML or XML", _TO_TEXT, r"\s*<(?i:!doctype|\?xml|html)", MARKUP.pattern),
    ("a PDF, PostScript or RTF document", "Save it as plain text", r"%PDF-|%!PS|\{\\rtf", None),
    ("TeX", "Convert it to plain text", r"\\documentclass", r"\\[a-z]{3,20}\{"),
    ("e-mail", "Take out the headers, quotations and signatures",
     r"From \S+ +\w{3} \w{3} +\d|(?:Return-Path|Received|Delivered-To|Message-I[Dd]|MIME-Version): |From: .*@", None),
    ("wiki markup", _TO_TEXT, None, r"\[\[[^\]]{1,80}\]\]|\{\{|'''|^\|[-}|]|^\{\|"),
    ("JSON with other text around it", "Leave only the JSON", None, r'"[\w.-]{1,40}": ?["\d\[{tfn]'),
    ("YAML or a settings file", _DESCRIBE, None, r"^(?:\s+|\s*- )[a-z_]{1,30}: \S|^[\w.-]{1,40} ?= ?\S+$"),
    ("a program", "Import a log, or text in sentences", r"#!/|<\?php",
     r"^\s*(?:INSERT INTO|CREATE TABLE|#include|def \w+\(|import [\w.]+$|from [\w.]+ import )"
     r"|[^\s:;]\);$|\) ?\{$|^\s*\}$|^\s*[\w.]++(?: = \S|\(.*\)$)|^\s+(?:return\b|(?:if|for|with) .*:$)"
     r"|^#\s*(?:define|endif|ifn?def) |\*/$"),
    ("encoded data", "Decode it first", r"-----BEGIN ", r"^(?=\S*\d)[A-Za-z\d+/=]{40,}$"),
)  # fmt: skip
_URL = re.compile(r"https?://\S+")
_SYMBOL = re.compile(r"[\[\]{}<>=\\|;()$&^~/+%]|(?<=[^\W_])_(?=[^\W_])")
# In a sentence, a space follows the mark.
_ROWS = [re.compile(rf"[^{mark}]{{1,40}}(?<!\d)[{mark}]\S|\d++[{mark}][^\d ]") for mark in ",;|\t"]
_SPACED_NAME = r"(?:[^\W\da-z_][\w'’.-]{0,24}+ ){1,3}[^\W\da-z_][\w'’.-]{0,24}+|[A-Z]{3,20}"
_LABELLED = re.compile(r"(\S{1,32}?(?: \S{1,32}?){0,3}?)(?::| [-–—>]) \S")
_SPEAKER = re.compile(
    rf"(?:[-*] )?[*_]{{0,2}}(?:({_SPACED_NAME})|([A-Z][a-z]{{1,20}}))(?: \([^()]{{1,30}}\))?[*_]{{0,2}}:"
)


def named(sample: Sequence[str]) -> str | None:
    """What a file with these lines is and what would work, if it is of a known kind."""
    for kind, advice, opening, line in _KINDS:
        if opening and re.match(opening, sample[0]):
            return _refusal(f"this is {kind}", sample[0], advice)
        found = list(filter(re.compile(line).search, sample)) if line else []
        share = 0.1 if kind == _SUBTITLES else 0.2
        if len(found) >= share * len(sample) and len(found) > (len(sample) > 4):
            return _refusal(f"this is {kind}", found[0], advice)
    return None


def unlike_prose(sample: Sequence[str]) -> str | None:
    """Why these lines are not to be taken as nobody's text, if they are not."""
    if line := _script_line(sample):
        return _refusal("this looks like a chat or a script, with a name before each speech", line, _DESCRIBE)
    lines = [_URL.sub("", line) for line in sample]
    symbols = [len(_SYMBOL.findall(line)) for line in lines]
    if sum(symbols) > 12 + sum(map(len, lines)) / 20:
        return _refusal("this looks like code or data", sample[symbols.index(max(symbols))], _DESCRIBE)
    for row in _ROWS:
        if len(rows := list(filter(row.match, lines))) > max(2, 0.6 * len(sample)):
            return _refusal("this looks like a table", rows[0], _DESCRIBE)
    return None


def _script_line(sample: Sequence[str]) -> str | None:
    """`kip: text` is how people address each other, so only capitals show a speaker; and a label is used just once."""
    matches = list(filter(None, map(_SPEAKER.match, sample)))
    uses = Counter(match[1] or match[2] for match in matches)
    full = [match for match in matches if match[1]]
    again = [match for match in matches if uses[match[1] or match[2]] > 1]
    for found, share in (([match for match in again if match[1]], 0.1), (again, 0.4), (full, 0.5)):
        if len(found) > share * len(sample) and len({match[1] or match[2] for match in found}) > 1:
            return found[0].string
    labelled = list(filter(None, map(_LABELLED.match, sample)))
    if len(labelled) > max(3, 0.8 * len(sample)) and 1 < len({match[1] for match in labelled}) <= len(labelled) / 2:
        return labelled[0].string
    return None


def _refusal(what: str, line: str, advice: str) -> str:
    return f"{what}:\n  {line[:200]}\n{advice}. To learn it as it stands, give --format prose or --format lines"
