"""No line from a server breaks the session. Only a line that means the end may end it."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from blether.network.line import encode, parse
from blether.network.retry import Lost
from tests.network.rigs import ALICE, IRCV3, Wire, seated

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

TAGS = ["", "", "", "@", "@batch=1 ", "@time=9999-12-31T23:59:60Z ", "@time=1970-01-01 ", "@;=;account;bot=\\ "]
SOURCES = ["", ": ", ":! ", ":irc.test ", ":blether!bot@home ", ":alice!a@a ", ":Bob ", ":***!znc@znc.in "]
COMMANDS = (
    "PRIVMSG NOTICE JOIN PART KICK QUIT NICK MODE ACCOUNT CHGHOST INVITE BATCH CAP AUTHENTICATE PING PONG "
    "REDACT FAIL 400 "
    "001 005 303 315 324 352 353 354 367 368 376 404 421 432 433 470 474 475 728 729 900 903"
)
WORDS = (
    "#chat #CHAT #other @#chat blether alice Bob * + - +1 -1 +ovk-o +zq $~a @ @+alice 735 0 LS ACK DEL "
    "sasl chathistory WHO NICK draft/multiline "
    "PREFIX=( PREFIX=(ov)@ CHANTYPES= CHANMODES=, CASEMAPPING= NICKLEN=0 BOT=\r : :: , \x01 \x01ACTION \0 \r é"
)


def one_of(texts):
    return st.sampled_from([text.encode() for text in texts])


parameters = st.lists(one_of(WORDS.split(" ")) | st.binary(max_size=4), max_size=8).map(b" ".join)
shaped = st.tuples(one_of(TAGS), one_of(SOURCES), one_of(f"{name} " for name in COMMANDS.split()), parameters)
lines = st.lists(shaped.map(b"".join) | st.binary(), min_size=5, max_size=25)


def check(wire):
    roster = wire.session.roster
    for key, channel in roster.channels.items():
        for nick, member in channel.items():
            assert wire.session.features.fold(member.nick) == nick
            assert key in roster.user(nick).modes
    for line in wire.sent:
        raw = encode(line, wire.settings.encoding)
        assert len(raw) <= 512
        assert set(raw[:-2]).isdisjoint(b"\r\n\0")
    assert all(set(text).isdisjoint("\r\n\0\x01") for text in wire.texts)


@seeded
@given(lines, st.sampled_from(["", IRCV3]), st.sampled_from(["utf-8", "cp1252", "shift_jis"]))
def test_a_session_in_a_channel_outlasts_malformed_lines(lines, capabilities, encoding):
    wire = seated(capabilities, "CHANMODES=bq,k,l,mz", names="@blether @alice Bob", encoding=encoding)
    for line in lines:
        wire.feed(line)
    check(wire)
    assert wire.feed("PING :still") == ["PONG :still"]


@settings(seeded, max_examples=100)
@given(lines, st.sampled_from(["plain", "nickserv"]))
def test_malformed_lines_never_pass_for_a_log_in(lines, method):
    wire = Wire(login={"method": method, "password": "hunter2"})
    with suppress(Lost):
        for line in lines:
            if parse(line, "utf-8").command not in ("loggedin", "saslsuccess"):
                wire.feed(line)
        wire.feed(f"{ALICE} PRIVMSG blether :hello")
    check(wire)
    assert not wire.session.ready
    assert wire.heard == []
