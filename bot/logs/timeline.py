"""Working out when each line of a log was said, from its timestamp, earlier dates and the file's path."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path

from ..errors import LogError
from .dates import Date, parse_date, parse_stamp
from .options import DATE_ORDERS

_HOUR = 3600
# Daylight saving or a bouncer's replay can set the clock back this far. A bigger step back means a new day.
_MAX_STEP_BACK = 2 * _HOUR
_EPOCH = datetime(1970, 1, 1)
_PAST_THE_HOUR = re.compile(r":(?<!\d{4}:)([0-5]\d)(?::([0-5]\d)(?:[.,]\d+)?)?(?![\d.:])")
_DATED_FOLDER = re.compile(r"(?:^|/)(\d{4})[/-](\d\d)[/-](\d\d)(?:/[^/]*$|(?!\d)[^/]*$)")
_YEAR_FOLDER = re.compile(r"(?:^|/)(\d{4})/[^/]*?(?<!\d)(\d\d)[-.](\d\d)(?!\d)[^/]*$")

When = tuple[int | None, int | None]  # Unix time, or else minutes past midnight if the date is unknown


class Timeline:
    """The current date and time in one file. Pass it every timestamp and header, in order."""

    def __init__(self, path: Path | None, date_order: str | None, first_stamps: Iterable[str]) -> None:
        """`first_stamps` are the file's first timestamps. They settle the date order: 25/01/2024 puts the day first."""
        self._given_order = date_order
        self._orders = {date_order} if date_order else set(DATE_ORDERS)
        self._first_stamps = iter(first_stamps)
        self._path_date = _date_in(path) if path else None
        self._day: date | None = None
        self._seconds: int | None = None
        self._hour: str | None = None  # the last stamp without its minutes and seconds
        self._when: When = (None, None)

    def header(self, text: str) -> None:
        """Take the date from a line such as `Day changed Sat Jan 02 2027`."""
        stamp = parse_stamp(text)
        if stamp.date and (day := self._resolve(stamp.date)):
            self._day, self._seconds, self._hour = day, stamp.seconds, None
            self._when = self._at(None)

    def place(self, written: str | None) -> When:
        """Return the time of a line with this timestamp. A line with no timestamp has the previous line's time."""
        match = written and _PAST_THE_HOUR.search(written)
        if not match:
            self._hour = None
            return self._place(written or "")
        hour = match.string[: match.start()] + match.string[match.end() :]
        past = int(match[1]) * 60 + int(match[2] or 0)
        if hour != self._hour or self._seconds is None:
            when = self._place(match.string)
            self._hour = hour if self._seconds is not None and self._seconds % _HOUR == past else None
            return when
        # Most lines are in the same hour as the previous line, and adding the difference is faster than parsing.
        step = past - self._seconds % _HOUR
        self._seconds += step
        time = self._when[0]
        self._when = (None, self._seconds // 60) if time is None else (time + step, None)
        return self._when

    def _place(self, written: str) -> When:
        found, seconds, offset, epoch = parse_stamp(written)
        if epoch is not None:
            self._when = (epoch, None)
            return self._when
        if day := found and self._resolve(found):
            self._day, self._seconds = day, seconds
        else:
            self._day = self._day or self._take_day_from_path()
            if seconds is not None:
                self._advance(seconds)
            elif self._when != (None, None):
                return self._when
        self._when = self._at(offset)
        return self._when

    def _advance(self, seconds: int) -> None:
        if self._day and self._seconds is not None and seconds < self._seconds - _MAX_STEP_BACK:
            # A twelve-hour clock with no am or pm goes from 12 to 1 without a new day.
            past_noon = (self._seconds // _HOUR, seconds // _HOUR) == (12, 1)
            self._day += timedelta(days=not past_noon)
        self._seconds = seconds

    def _at(self, offset: int | None) -> When:
        if not self._day:
            return None, None if self._seconds is None else self._seconds // 60
        moment = datetime(self._day.year, self._day.month, self._day.day) + timedelta(0, self._seconds or 0)
        return int(moment.timestamp() if offset is None else (moment - _EPOCH).total_seconds() - offset), None

    def _take_day_from_path(self) -> date | None:
        found, self._path_date = self._path_date, None
        return found and self._resolve(found)

    def _narrow(self, found: Date) -> None:
        """Keep only the date orders under which this date is valid."""
        if not (orders := found.readings.keys() - {""}):
            return
        if self._given_order and self._given_order not in orders:
            raise LogError(f"the date {found.written} does not fit --date-order {self._given_order}")
        self._orders = self._orders & orders or orders  # If no order is left, the log has switched date orders.

    def _resolve(self, found: Date) -> date | None:
        if "" in found.readings:
            return self._dated(*found.readings[""])
        self._narrow(found)
        days = {order: self._dated(*found.readings[order]) for order in self._orders & found.readings.keys()}
        if len(set(days.values())) > 1:
            self._settle_order(days, found.usual)
        possible = {day for order, day in days.items() if day and order in self._orders}
        if len(possible) > 1:
            raise LogError(
                f"the date {found.written} could be {' or '.join(map(str, sorted(possible)))}; "
                f"give --date-order {' or '.join(sorted(self._orders & days.keys()))}"
            )
        return possible.pop() if possible else None

    def _settle_order(self, days: dict[str, date | None], usual: tuple[str, ...]) -> None:
        """Narrow the possible date orders (dmy, mdy, ymd) by each kind of evidence in turn, strongest first."""
        ahead = [found.readings for written in self._first_stamps if (found := parse_stamp(written).date)]
        for readings in ahead:
            self._prefer(readings)
        known = self._day or self._take_day_from_path()  # A header or the path may give the same day unambiguously.
        self._prefer(order for order, day in days.items() if day and day == known)
        self._prefer(  # Prefer an order under which another of the file's timestamps falls on the next day.
            order
            for order, day in days.items()
            for readings in ahead
            if day and order in readings and self._dated(*readings[order]) == day + timedelta(days=1)
        )
        self._prefer(usual)

    def _prefer(self, orders: Iterable[str]) -> None:
        self._orders = self._orders.intersection(orders) or self._orders

    def _dated(self, year: int | None, month: int, day: int) -> date | None:
        if year is None:
            self._day = self._day or self._take_day_from_path()
            if not self._day:
                return None
            # Take the next date with this month and day. Count from yesterday, whose lines a bouncer may replay.
            yesterday = self._day - timedelta(days=1)
            year = yesterday.year + ((month, day) < (yesterday.month, yesterday.day) and month != yesterday.month)
        with suppress(ValueError):
            return date(year, month, day) if 1970 < year < 3000 else None
        return None


def _date_in(path: Path) -> Date | None:
    """Find a date with a year in a file's name, or in folders such as 2024/01/02."""
    found = parse_date(path.name.lower())
    if found and found.readings and all(year for year, _, _ in found.readings.values()):
        return found
    whole = path.absolute().as_posix()
    match = _DATED_FOLDER.search(whole) or _YEAR_FOLDER.search(whole)
    return parse_date("-".join(match.groups())) if match else None
