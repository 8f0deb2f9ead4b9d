"""Keeping a restored backup from undoing what people have asked for since it was made."""

from typing import NamedTuple

from ..store import directives, erasures, forgetting, opt_outs
from ..store.database import Database
from ..store.directives import Kind
from ..store.erasures import Cause, ErasureKind
from .renaming import repeat_renames


class Carried(NamedTuple):
    opt_outs: int
    withdrawals: int  # of consent to imitation
    lines: int  # erased again


def carry_consent(current: Database, restored: Database) -> Carried:
    with current.reading() as connection:
        with restored.writing() as copy:
            repeat_renames(connection, copy)
        now = set(directives.load(connection, channel=""))
        erased = erasures.final_erasures(connection)
    with restored.writing() as connection:
        then = set(directives.load(connection, channel=""))
        new = [each for each in now - then if each.kind in opt_outs.KINDS]
        withdrawn = [each for each in then - now if each.kind == Kind.IMITABLE]
        opt_outs.add(connection, new, count_lines=False)
        directives.change(connection, remove=withdrawn)
        lines = erasures.matching_lines(connection, erased)
    count = forgetting.erase(restored, lines, Cause(ErasureKind.AGAIN, via="a restore"))
    with restored.writing() as connection:
        erasures.add_final(connection, erased)  # of the lines that the backup lacks
    forgetting.scrub(restored)
    people = {(each.network, each.value or each.subject) for each in withdrawn}
    return Carried(sum(each.kind in opt_outs.OPT_OUTS for each in new), len(people), count)
