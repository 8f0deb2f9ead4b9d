"""Why a connection ends."""

from ..errors import BletherError


class Lost(BletherError):
    """The connection is over, and trying again may work."""


class Refused(Lost):
    """The server rejects the bot as it is configured, so there is no point in trying again soon."""
