"""Timestamps as clients write them. STAMP finds a timestamp at the start of a line, and `parse_stamp` reads it."""

import re
from functools import lru_cache
from typing import NamedTuple

# Each month's English name comes first, then its German, French, Spanish, Italian, Dutch and Portuguese names.
_NAMES = (
    "january januar janvier janv enero gennaio januari janeiro",
    "february februar février févr febrero febbraio februari fevereiro",
    "march märz mars marzo maart mrt março",
    "april avril abril aprile",
    "may mai mayo maggio mei maio",
    "june juni juin junio giugno junho",
    "july juli juillet juil julio luglio julho",
    "august août agosto augustus",
    "september sept septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {form: month for month, names in enumerate(_NAMES, 1) for name in names.split() for form in (name, name[:3])}
ENGLISH_MONTH = "(?:" + "|".join(f"{names.split()[0]}|{names[:3]}" for names in _NAMES) + ")"
_MONTH = f"(?:{'|'.join(_MONTHS)})(?![^\\W\\d_])"

# Other languages' words for a.m. ("a") and p.m. ("p"). They stand before or after the time.
_HALVES = {
    **dict.fromkeys(("上午", "早上", "清晨", "凌晨", "半夜", "午夜", "午前", "오전", "öö", "ص", "π.μ.", "vorm."), "a"),
    **dict.fromkeys(("下午", "中午", "傍晚", "晚上", "午後", "오후", "ös", "م", "μ.μ.", "nachm."), "p"),
}
_HALF = rf"(?i:{'|'.join(map(re.escape, _HALVES))})(?![^\W\d_])"

_WORD = r"[^\W\d_]{2,12}+\.?,?"  # a weekday or a month, in any language
_NUMERIC = r"\d{1,4}(?:[-/.]\d\d?[-/.]|\. \d\d?\. )\d{1,4}"
_DATE = (
    rf"(?:{_WORD} {{1,2}})?(?:{_NUMERIC}\.?[,،]?|\d\d?[-/.]\d\d?\.?|\d{{8}}"
    rf"|(?:{_WORD}[ -]{{1,2}}\d\d?(?:st|nd|rd|th)?|\d\d?\.?(?: de)?[ /-]?{_WORD}),?"
    r"(?:(?: de)?[ /-]?\d{4},?|-\d\d(?= ))?)"
    r"|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6}"
)
_CLOCK = (
    rf"(?:{_HALF}\s?)?"
    r"\d\d?(?::\d\d?(?:[:.]\d\d?(?:[.,:]\d{1,9})?)?|\.\d\d(?:\.\d\d|(?=[\])]| +[<*-]))|h\d\d)"
    rf"(?:\s?[AaPp](?:\.\s?)?[Mm]\b\.?|[ap]\b|\s?{_HALF}(?=\]| - ))?"
    r"(?: ?(?:Z|UTC|GMT|MSK|[A-Z]{1,3}[SDE]T)\b(?![:>]))?(?: ?[+-]\d\d:?\d\d)?"
    r"(?:(?: [^\W\d_]++){1,5}(?=\])| [+-]\d\d(?=\]))?"  # a time zone as Qt writes it
)
# Any other run of digits and punctuation is a timestamp if a tab, a <nick> or a prefix such as -!- follows it.
_ODD_STAMP = (
    r"(?:[^\w\s<*] ?)?\d[-\d.:/_|,\[\](){}«»年月日 ]{3,32}?(?=\t| +(?:<.{1,32}>|\*+\s|-!- |-\S+-\s|• |Action: ))"
)
STAMP = (
    r"(?>\[\d\d:\d\d\](?= [< ])"  # The commonest form comes first, for speed.
    rf"|[\[(<{{]?(?:(?:(?:{_DATE})(?:\]? ?\[| - | at | um | à | a las | klo |[ \tT_@|:-] ?))?{_CLOCK}"  # date and time
    rf"(?:(?:\] ?\[| )(?:\d{{4}}|{_NUMERIC}|\d\d?-\w{{3}}-\d{{4}})(?=[\]\s]))?"  # a year or date after the time
    rf"|\d{{9,14}}(?:\.\d+)?|\d{{8}}T\d{{6}}Z?|(?<=\[)(?:\d{{4}}|\d{{6}}|{_NUMERIC})(?=\])|{_NUMERIC}(?=\t| +[<*-]))"
    rf"[\])>}}]?(?![^\s<*|│:])(?![-\d.:/ ]*\d[\])]? [<*])|{_ODD_STAMP})"
)

_EPOCH = re.compile(r"\W?(\d{9,10})(?:\d{3}|\.\d+)?\W?")
_COMPACT = re.compile(r"\W?(\d{8})?[T _-]?(\d\d)(\d\d)(\d\d)?(Z)?\W?")
_OTHER_HALF = re.compile(rf"(?<![^\W\d_]){_HALF}")
_TIME_OF_DAY = re.compile(
    r"(?<![\d/])(\d\d?)(?:[:h]|(?<![\d.]\.\d\d)(?<!\.\d)\.(?=\d\d(?:\.\d\d)?(?:\s?[ap]m)?\W?$))(\d\d?)(?![\d/])"
    r"(?:[:.](\d\d?)(?:[.,]\d+)?)?(?:\s?([ap])(?:(?:\.\s?)?m)?\b\.?)?(?: ?(z|utc|gmt)\b)?(?: ?([+-])(\d\d):?(\d\d))?"
)
_YEAR_FIRST = re.compile(
    r"(?<!\d)((?:19|20)\d\d)([-/._]?)(\d\d|(?<=\D)\d)\2(\d\d|(?<=\D)\d)(?!\d|\.(?:19|20)\d\d(?!\d))"
)
_WORDED = re.compile(
    rf"(?:(?<!\d)(\d\d?)(?:st|nd|rd|th|\.| de)?[ /-]?({_MONTH})"
    rf"|\b({_MONTH})\.?[ -]+(\d\d?)(?!\d| {_MONTH}))"  # In `mar 25 mar`, the first word is Spanish for Tuesday.
    r"(?:\D{0,12}((?:19|20)\d\d)|-(\d\d)(?!\d))?"
)
_UNORDERED = re.compile(r"(?<!\d)(\d\d?)([-/.])(\d\d?)(?:\2(\d{4}|\d\d))?(?!\d)")
_USUAL_ORDERS = {".": ("dmy",), "/": ("dmy", "mdy"), "-": ()}


class Date(NamedTuple):
    """A date as written. An ambiguous date such as 01/02/03 has a reading for each possible date order."""

    written: str
    readings: dict[str, tuple[int | None, int, int]]  # (year, month, day), keyed by "dmy" etc., or "" if unambiguous
    usual: tuple[str, ...] = ()  # the date orders that are customary with the date's separator, such as "dmy" for dots


class Stamp(NamedTuple):
    date: Date | None = None
    seconds: int | None = None  # past midnight
    offset: int | None = None  # seconds east of UTC; None for local time
    epoch: int | None = None


@lru_cache(maxsize=4096)
def parse_stamp(written: str) -> Stamp:
    """Read as much of a date and a time as the text holds."""
    if epoch := _EPOCH.fullmatch(written):
        return Stamp(epoch=int(epoch[1]))
    if compact := _COMPACT.fullmatch(written):
        written = "{} {}:{}:{}{}".format(*compact.groups(""))
    written = written.lower()
    if other_half := _OTHER_HALF.search(written):
        written = written.replace(other_half[0], " ").strip()
    clock = _TIME_OF_DAY.search(written)
    if not clock:
        return Stamp(parse_date(written))
    hour, minute, second, half, utc, sign, zone_hours, zone_minutes = clock.groups("")
    half = _HALVES.get(other_half[0], half) if other_half else half
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    seconds = hours * 3600 + int(minute) * 60 + int(second or 0)
    offset = int(f"{sign}1") * (int(zone_hours) * 3600 + int(zone_minutes) * 60) if sign else 0 if utc else None
    date = parse_date(f"{written[: clock.start()]} {written[clock.end() :]}")
    return Stamp(date, seconds if hours < 24 and int(minute) < 60 else None, offset)


@lru_cache(maxsize=256)
def parse_date(text: str) -> Date | None:
    """Find the first date in lower-case text."""
    text = re.sub(r"(?<=\d)\. (\d\d?)\. (?=\d)", r".\1.", text)  # Korean and Czech write 2024. 1. 15.
    if match := _YEAR_FIRST.search(text):
        return Date(match[0], {"": (int(match[1]), int(match[3]), int(match[4]))})
    if match := _WORDED.search(text):
        month, day = _MONTHS[match[2] or match[3]], int(match[1] or match[4])
        return Date(match[0], {"": (_full_year(match[5] or match[6]), month, day)})
    if match := _UNORDERED.search(text):
        return Date(match[0], _readings(match[1], match[3], match[4]), _USUAL_ORDERS[match[2]])
    return None


def _readings(first: str, second: str, last: str | None) -> dict[str, tuple[int | None, int, int]]:
    year = _full_year(last)
    readings = {"dmy": (year, int(second), int(first)), "mdy": (year, int(first), int(second))}
    if not last:
        readings["ymd"] = readings["mdy"]
    elif len(last) == 2:
        readings["ymd"] = (_full_year(first), int(second), int(last))
    return {order: (y, month, day) for order, (y, month, day) in readings.items() if 0 < month <= 12 and 0 < day <= 31}


def _full_year(written: str | None) -> int | None:
    if not written:
        return None
    year = int(written)
    return year if year > 99 else year + (1900 if year >= 88 else 2000)  # IRC began in 1988.
