"""Choosing one channel from a file that holds several."""

import re
import shlex
from collections.abc import Iterable

from ..errors import LogError
from ..message import fold_name, strip_formatting
from .options import Options

_LISTED = 20
_NETWORK = re.compile(r"[^#&]*/")


def choose(names: Iterable[str], options: Options) -> str:
    """One of the names, which are `#channel` or `network/#channel`."""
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
    more = [f"and {len(shown) - _LISTED} more"] if shown[_LISTED:] else []
    listed = "".join(f"\n  {name}" for name in shown[:_LISTED] + more)
    raise LogError(f"{cause}. Choose one, as with --from {shlex.quote(shown[0])}:{listed}")


def _is_called(name: str, wanted: str) -> bool:
    name, wanted = fold_name(name), fold_name(wanted)
    network = _NETWORK.match(name)
    channel = name[network.end() :] if network else name
    if channel in (wanted, f"#{wanted}") or f"#{channel}" == wanted:
        return True
    return len(wanted) > len(channel) and f"/{name}".endswith(f"/{wanted}")
