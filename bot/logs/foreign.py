"""Refusing files that are neither readable logs nor prose. A function returns the error message, or None to accept.

Learned as text, such a file would teach the bot markup, or people's lines with no author, which they could not erase.
"""

import re
from collections import Counter
from collections.abc import Sequence

_TAGS = "a|b|i|p|br|hr|em|tt|td|tr|li|ul|div|img|pre|font|span|table|strong|h[1-6]"
HTML_START = r"\s*<(?i:!doctype|\?xml|html)"
# A bare <b> could be somebody's nick, so this looks for a closing tag, an attribute or an entity.
MARKUP = re.compile(
    rf"</[A-Za-z][\w:-]{{0,30}}>|<[A-Za-z][\w:-]{{0,30}} [\w:-]{{1,30}}=[\"'\w]|<(?:{_TAGS}) ?/>|<br>|<p>\S"
    r"|&(?:nbsp|lt|gt|amp|quot|#x?\d{2,5});"
)
_TO_TEXT = "Save it as plain text, or use the log that it was made from"
_DESCRIBE = "If it is a chat, describe its lines with --pattern"
_SUBTITLES = "a subtitle file"
# Each kind of file has a name, advice for the operator, and patterns for its first line and for its typical lines.
_KINDS = (
    (_SUBTITLES, "Take out the times, names and markup", r"WEBVTT|\[Script Info\]",
     r"^(?:[\d:]{4,8}[.,]\d{2,3}(?: ?--> ?|,)[\d:]{4,8}[.,]\d|Dialogue: |\{\d+\}\{\d+\}|\[\d\d:\d\d\.\d\d\]\w)"),
    ("HTML or XML", _TO_TEXT, HTML_START, MARKUP.pattern),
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
_YAML_ITEM = re.compile(r"\s*- ")
_YAML_STRUCTURE = re.compile(r"\s*(?:- )*(?:[\w-]+:$|[a-z_]+: \S)|\s*- - |---$")  # a key, or a list in a list
# The LINE messenger heads each day with its date and weekday, and then writes the time, name and text between tabs.
_LINE_CHAT = re.compile(
    r"^(?:\d{4}[/.]\d\d?[/.]\d\d?[^\d\n]{2,12}|[^\d\s]{2,4}, \d\d?/\d\d?/\d{4})\n\D{0,3}\d\d?:\d\d[^\t\n]{0,3}\t"
    r"|^\d\d?:\d\d\t[^\t\n]+\t\[(?:Sticker|Photo|スタンプ|写真|貼圖|贴图)\]$",  # An excerpt may lack the date.
    re.MULTILINE,
)
_URL = re.compile(r"https?://\S+")
_SYMBOL = re.compile(r"[\[\]{}<>=\\|;()$&^~/+%]|(?<=[^\W_])_(?=[^\W_])")
# A table's separator has no space after it, unlike a comma or semicolon in a sentence.
_ROWS = [re.compile(rf"[^{mark}]{{1,40}}(?<!\d)[{mark}]\S|\d++[{mark}][^\d ]") for mark in ",;|\t"]
_FULL_NAME = r"(?:[^\W\da-z_][\w'’.-]{0,24}+ ){1,3}[^\W\da-z_][\w'’.-]{0,24}+|[A-Z]{3,20}"
# A Chinese or Japanese name has no capital, so match its full-width colon. `：「` starts a quotation in a story.
_WIDE_NAME = r"[^\W\d]\w{0,11}(?= ?：(?! ?[“「『\"]))"
_LABELLED = re.compile(r"(\S{1,32}?(?: \S{1,32}?){0,3}?)(?::| [-–—>]) \S")
_SPEAKER = re.compile(
    rf"(?:[-*] )?[*_]{{0,2}}(?:(?P<full>{_FULL_NAME}|{_WIDE_NAME})|(?P<word>[^\W\d_a-z][^\W\d_]{{0,20}}))"
    r"(?: \([^()]{1,30}\))?[*_]{0,2} ?[:：]"
)


def line_messenger(sample: Sequence[str]) -> str | None:
    """Refuse a chat from the LINE messenger, which would be misread as a WeeChat log, with `[Sticker]` as speech."""
    if sample[0].startswith("[LINE]") or _LINE_CHAT.search("\n".join(sample)):
        return 'this is a LINE chat, which cannot be read. Turn it into records such as {"nick": "kip", "text": "hi"}'
    return None


def known_kind(sample: Sequence[str]) -> str | None:
    """Return an error message if the first line or enough other lines show the file to be HTML, code or the like."""
    for kind, advice, opening, line in _KINDS:
        if opening and re.match(opening, sample[0]):
            return _refusal(f"this is {kind}", sample[0], advice)
        found = list(filter(re.compile(line).search, sample)) if line else []
        share = 0.1 if kind == _SUBTITLES else 0.2
        if len(found) >= share * len(sample) and len(found) > (len(sample) > 4):
            return _refusal(f"this is {kind}", found[0], advice)
    items, structure = list(filter(_YAML_ITEM.match, sample)), list(filter(_YAML_STRUCTURE.match, sample))
    if items and structure and 2 * sum(line in items or line in structure for line in sample) > len(sample):
        return _refusal("this is YAML", structure[0], "Take out the keys, and leave one text on each line")
    return None


def unlike_prose(sample: Sequence[str]) -> str | None:
    """Return an error message if the lines look like a transcript, code or a table."""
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
    """Return an example line if the text puts a speaker's name before each speech.

    Lower-case `kip: text` is how people address each other, and a label such as `Note:` seldom recurs.
    So a name is good evidence if it recurs, or if it is a full name, in capitals or before a full-width colon.
    """
    matches = list(filter(None, map(_SPEAKER.match, sample)))
    uses = Counter(match["full"] or match["word"] for match in matches)
    full = [match for match in matches if match["full"]]
    recurring = [match for match in matches if uses[match["full"] or match["word"]] > 1]
    full_and_recurring = [match for match in recurring if match["full"]]
    for found, share in ((full_and_recurring, 0.1), (recurring, 0.4), (full, 0.5)):
        if len(found) > share * len(sample) and len({match["full"] or match["word"] for match in found}) > 1:
            return found[0].string
    # Accept names of any form, even in lower case, if the same few names start nearly every line.
    labelled = list(filter(None, map(_LABELLED.match, sample)))
    if len(labelled) > max(3, 0.8 * len(sample)) and 1 < len({match[1] for match in labelled}) <= len(labelled) / 2:
        return labelled[0].string
    return None


def _refusal(what: str, line: str, advice: str) -> str:
    return f"{what}:\n  {line[:200]}\n{advice}. To learn it as it stands, give --format prose or --format lines"
