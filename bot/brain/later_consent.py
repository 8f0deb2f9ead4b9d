"""Keeping a restored backup from undoing what people have asked for since it was made."""

from ..store import directives, forgetting, opt_outs
from ..store.database import Database
from ..store.erasures import Cause, ErasureKind, final_erasures, matching_lines


def carry_consent(current: Database, restored: Database) -> tuple[int, int]:
    """Gives the number of opt-outs that were added, and that of lines erased again."""
    with current.reading() as connection:
        asked = {each for each in directives.load(connection, channel="") if each.kind in opt_outs.KINDS}
        erased = final_erasures(connection)
    with restored.writing() as connection:
        new = asked.difference(directives.load(connection, channel=""))
        opt_outs.add(connection, new, count_lines=False)
        lines = matching_lines(connection, erased)
    count = forgetting.erase(restored, lines, Cause(ErasureKind.OWN, via="a restore"))
    forgetting.scrub(restored)
    return sum(each.kind in opt_outs.OPT_OUTS for each in new), count
