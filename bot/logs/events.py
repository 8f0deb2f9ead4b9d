"""Classifying the lines of a log that are not plain speech: headers, notices, events and actions.

mIRC, HexChat and the Ubuntu archive give events and actions the same prefix, so only the wording tells them apart.
An event's wording is matched to its end: `has joined #tea` is an event, and `has joined us for tea` is an action.
"""

import re
from collections.abc import Sequence

from .options import EVENT, NOT_UNDERSTOOD, NOTICE

MODES = "~&@%+!"
NICK = r"(?![-\d]+(?![\w`|^\[{]))[\w\[\]\\`^{|}][-\w\[\]\\`^{|}./~]{0,63}+"
# The Ubuntu archive puts a space after every ], even inside a nick.
_ARCHIVE_NICK = r"(?:[^\s\]]{0,32}\] ){1,4}[^\s\]]{0,32}"

# A header such as `--- Day changed Sat Jan 02 2027`. Group 1 holds its date.
HEADER = re.compile(
    r"\W{0,8}(?:Log (?:opened|closed|started|ended|file)|Day changed|Date changed|Session (?:Start|Close|Time)"
    r"|(?:BEGIN|ENDING) LOGGING|(?:Start|Stop) logging|Logging (?:started|ended)|Conversation with \S+ at"
    r"|(?:Start|End) of \S+ buffer|(?<=\*\*\* )on |(?<=--- )(?=\w{3} \w{3} +\d\d? \d{4}$))"
    r"(?=.{0,80}\d)(.{0,80})",
    re.IGNORECASE,
)
# Clients label events with these words, in the position where a nick would stand.
LABEL = (
    r"(?i:Joins?|Parts?|Quits?|Modes?|Topic|Kick|Notice|Action|CTCP|DCC|(?-i:(?:UN)?MOD\w*|BAN|BITS|DELETED|VIEWERS))"
)
# Konversation has more labels, which it follows with a tab. Without the tab, the same words could be nicks.
TAB_LABEL = rf"(?:{LABEL}|Nick|Created|Error|Info|Invite|Away|Names|Users|URL)\t"

_CHANNEL = r"(?:[#&]\S*|(?:the|this) (?:channel|room|chat|server)(?: [#&]\S*)?|channel [#&]\S*|IRC|irc)"
_REASON = r"(?: *[(\[].*|: .*|\.)?$"
_USER_AT_HOST = r"[(\[<][^\s@]{0,99}(?: [^\s@]{0,32})?@\S{0,255}(?: \S{0,255})?[)\]>](?: |$)"
_AFTER_A_NICK = (
    # The server writes addresses, quit reasons and errors, so they do not depend on the client's language.
    _USER_AT_HOST,
    r"[^(]{0,60}\((?:Quit: |Ping timeout|Read error|Remote host closed|Client Quit|\*\.net \*\.split).*\)\.?$",
    r":[A-Z][a-z]+ ",
    rf"(?:\[\S+\] )?(?:has |have )?(?:joined|left|parted|quit|Quit|entered|disconnected)(?: {_CHANNEL})?{_REASON}",
    r"(?:(?:is|are) now known as|(?:has )?changed (?:their )?nick(?:name)? to|→|->) \S+(?:(?<=\]) \S+)?$",
    r"(?:has )?(?:sets?|change[sd]) (?:the )?(?:channel |user )?(?:modes?[:/]? ?(?:to )?\[?[-+#]|[-+][a-zA-Z]+(?: |$))",
    r"(?:has )?(?:sets?|change[sd]|cleared|removed) (?:the )?(?:channel )?topic(?: (?:to|of|for|on|from)\b|:|\.?$)",
    r"(?:was|has been) (?:kicked|banned) (?:(?:from|off) (?:[#&]|the channel)|by \S+(?: [(\[].*|:.*| from #.*)?$)",
    r"(?:has )?kicked (?:\S+ )?from (?:[#&]|the channel)|has kicked \S+ \(.*\)$",
    r"(?:gives|removes|takes) (?:voice|channel (?:half-)?operator status|channel (?:owner|admin) \w+) (?:to|from) ",
    r"(?:sets|removes) (?:(?:ban|quiet|exempt|invite(?: exempt)?) on \S+$|channel (?:keyword|limit)|user limit)",
    r"(?:de)?(?:opped|voiced) \S+$|(?:un)?banned \S*[!@]\S*$|(?:has )?invite[sd] \S+ (?:in)?to (?:join )?[#&]",
    r"(?:has )?changed (?:their )?host(?:name)?(?::| to | from )|is (?:now )?(?:logged in|authenticated) as \S+$",
    r"is (?:already in use|erroneous)\. Retrying|(?:added to|deleted from|users in) (?:notify|ignore) list",
    r"has (?:offered|requested to resume) '|is now your (?:hidden|displayed) host",
    # The lines of a WHOIS reply.
    r"is \S{1,64}@\S{1,255} [*(]|End of /?WHOIS|has been idle \d|on (?>(?:[~&@%+]?#\S* ?)+)$|using [\w-]++\.\S+ "
    r"|is (?:a registered nick|an IRC [Oo]perator|a Network Service|using a secure connection|connecting from \S+@)",
)
_FROM_THE_CLIENT = (
    r"Now talking (?:in|on) |Topic (?:is|for|set|changed|\(#)\b|Set by \S+ on |Users on #|Loaded log from",
    r"(?:Joins|Parts|Quits|Topic|Nick change|Session Ident|Log message|netjoined):|Net(?:split|join)\b",
    r"The topic for #|No topic is set|Starting logfile |mode \([-+]|ServerMode/|Capabilities \w+:|Authenticating via ",
    r"Disconnected\b|(?:Rec|C)onnect(?:ing|ed|ion| retry)\b|Looking up |Attempting to rejoin |Rejoined |Retrieving #",
    r"Channel (?:[#&]|modes?\b|created|synchronized)|Mode [#&]|mode/|\.\.\[topic/|[#&]\S+ (?:mode|:)|[#&]\S+: mode",
    r"You(?:r|'re|'ve)? |(?:Cannot|Unable to) (?:join|send|connect|resolve)|Received (?:a |')|DCC |Offering '",
    r"(?:No p|P)ing reply |Stopped previous |Unknown host|Nickname is |Found your IP|MOTD |End of |Welcome to ",
)
_ABOUT_A_NICK = rf"(?:\S++|{_ARCHIVE_NICK}) ++(?:{'|'.join(_AFTER_A_NICK)})"
_EVENT = re.compile(rf"{'|'.join(_FROM_THE_CLIENT)}|{_ABOUT_A_NICK}")
_MARK = r"(?:-!-|\*\*\*+|<?--+>?|<->|=!=|[<=]=>?|[→←⇐⇒↔ⓘℹ])"
# These events cannot be mistaken for a bullet point or a sentence, even without a timestamp.
OBVIOUS_EVENT = re.compile(
    rf"\s*+(?:(?:{_MARK}|\*|===)\s++(?:(?:Joins|Parts|Quits):|Now talking \w\w #|{_ABOUT_A_NICK})|-!- "
    r"|=== \S+ [^=]+$|Session (?:Start|Ident|Time|Close): |--- (?:Log|Day) |\*{4} \w+ LOGGING"
    rf"|\S++ (?:{_USER_AT_HOST})?has (?:joined|left) #\S+$)"
)
_IN_ENGLISH = r"(?i:has |is |join|left|part|quit|invite|[-:\[(]|$)"
# The next three patterns show that a client words its events in a language other than English.
_TRANSLATED_JOIN = re.compile(rf"\*\s+\S+ {_USER_AT_HOST}\s*+(?!{_IN_ENGLISH})")
_TRANSLATED_RENAME = re.compile(
    r"\*\s+\S+ (?:heißt jetzt|ist jetzt bekannt als|és conegut com a|er n[uå] (?:kendt|kjent) som|är nu känd som"
    r"|(?:ahora es|es ahora) conocido como|est (?:maintenant|désormais) connu sous le nom de|è ora conosciuto come"
    r"|jest (?:znany teraz|teraz znany) jako|agora é|mudou de apelido para|is nu bekend als|теперь известен как"
    r"|τώρα είναι ως|sekarang namanya adalah|dabar žinomos kaip|tani njihet si|је сада познат као|je sada poznat kao"
    r"|artık bu şekilde biliniyor|改名为|mostantól a(?= \S+ néven)) \S+(?: néven ismert)?$|\*\s+\S+님의 대화명은 "
)
_TRANSLATED_HEADER = re.compile(r"\*{4} (?!(?:BEGIN|ENDING) LOGGING).{0,80}\d:\d\d:\d\d \d{4}")
_ABOUT_A_CHANNEL = re.compile(r"\*\s+.{0,60} #\w")
_EVENT_MARK = re.compile(
    rf"{_MARK}(?:\s|$)|{TAB_LABEL}|{LABEL}: |[^\w\s]{{1,4}} *\t|<?\*(?:\*\*|buffextras|status)[>\t]"
    r"|<(\S+)> \1 has (?:joined|left) [#&]"  # the W3C's logs
    r"|(?:dis|re)?connected$|joined channel$|\S+ (?:is live!|is now offline|has been (?:timed out|permanently banned)"
    r"|(?:re)?subscribed (?:at|with|for) |(?:is gifting|gifted) .*[Ss]ub)"  # Twitch
)
_NOTICE = re.compile(r"-[^\s-]\S{0,99}-(?:\s|$)|(?:--\s+)?(?:Pv)?Notice[(\t]|\[\S{1,64}\] |(?:\S+: )?\(notice\) ")
# The prefixes in the group `certain` are used only for actions. The other prefixes are used for events too.
_ACTION = re.compile(
    rf"(?:(?P<certain>Action:|-\*-|[•—⚡])\s+|\*\s+(?:[|│] )?|=== |\*\*\*(?=\w))(?P<rest>[{MODES}]?(?:"
    rf"(?<==== )(?P<spaced>{_ARCHIVE_NICK})|(?P<nick>{NICK})(?:!\S+@\S+|:[#&]\S+|(?P<colon>:))?)"
    r"(?:\s(?P<text>.*))?$|.*)"
)
_CHATTY_CLIENT_ACTION = re.compile(r"<([^<>]{1,160})>\* (.*)")


def classify(body: str) -> str | tuple[str, str]:
    """Return an action's nick and text, or the reason for skipping the line. `body` is what follows the timestamp."""
    if action := _ACTION.match(body):
        nick = action["spaced"] or action["nick"]
        if not nick or (not action["certain"] and (action["colon"] or is_event(action["rest"]))):
            return EVENT
        return nick, action["text"] or ""
    if action := _CHATTY_CLIENT_ACTION.match(body):
        return action[1], action[2]
    if not body.startswith("-!-") and _NOTICE.match(body):
        return NOTICE
    return EVENT if _EVENT_MARK.match(body) or is_event(body) else NOT_UNDERSTOOD


def is_translated(starred: Sequence[str]) -> bool:
    """Whether the client's events are not in English. `starred` has the lines with a `*`, without their timestamps."""
    if any(map(shows_translation, starred)):
        return True
    # A log opens with events that name the channel. If it has such lines but no English event, they are translated.
    marked = [body for body in starred if body.startswith(("* ", "*\t"))]
    names_channel = [bool(_ABOUT_A_CHANNEL.match(body)) for body in marked]
    if any(is_event(body[1:].lstrip()) for body in marked):
        return False
    return names_channel[:2] == [True, True] or (names_channel[:1] == [True] and starred[0].startswith("****"))


def shows_translation(body: str) -> bool:
    return bool(_TRANSLATED_JOIN.match(body) or _TRANSLATED_RENAME.match(body) or _TRANSLATED_HEADER.match(body))


def is_event(sentence: str) -> bool:
    return bool(_EVENT.match(sentence))
