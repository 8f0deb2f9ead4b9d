"""The lines of a log that are not plain speech: headers, notices, events and actions.

mIRC, HexChat and the Ubuntu archive mark events and actions alike, so the wording has to tell them apart.
An event's wording is matched to its end: `has joined #tea` is an event, and `has joined us for tea` is an action.
"""

import re

from bot.logs.options import EVENT, NOT_UNDERSTOOD, NOTICE

MODES = "~&@%+!"
# The Ubuntu archive puts a space after every ], even inside a nick.
NICK = r"(?![-\d]+(?![\w`|^\[{]))[\w\[\]\\`^{|}][-\w\[\]\\`^{|}./~]{0,63}+"
_ARCHIVE_NICK = r"(?:[^\s\]]{0,32}\] ){1,4}[^\s\]]{0,32}"

HEADER = re.compile(
    r"\W{0,8}(?:Log (?:opened|closed|started|ended|file)|Day changed|Date changed|Session (?:Start|Close|Time)"
    r"|(?:BEGIN|ENDING) LOGGING|(?:Start|Stop) logging|Logging (?:started|ended)|Conversation with \S+ at"
    r"|(?:Start|End) of \S+ buffer|(?<=\*\*\* )on |(?<=--- )(?=\w{3} \w{3} +\d\d? \d{4}$))(.{0,80})",
    re.IGNORECASE,
)
LABEL = r"(?:Join|Part|Quit|Nick|Mode|Topic|Kick|Created|Notice|Error|Info|Invite|Away|Names|Users|CTCP|DCC|URL)\t"

_CHANNEL = r"(?:[#&]\S*|(?:the|this) (?:channel|room|chat|server)(?: [#&]\S*)?|channel [#&]\S*|IRC|irc)"
_REASON = r"(?: *[(\[].*|: .*|\.)?$"
_AFTER_A_NICK = (
    r"[(\[<][^\s@]{0,99}(?: [^\s@]{0,32})?@\S*(?: \S*)?[)\]>](?: |$)",  # user@host, whatever language follows
    rf"(?:\[\S+\] )?(?:has |have )?(?:joined|left|parted|quit|Quit|entered)(?: {_CHANNEL})?{_REASON}",
    r"(?:(?:is|are) now known as|(?:has )?changed (?:their )?nick(?:name)? to|→|->) \S+(?:(?<=\]) \S+)?$",
    r"(?:has )?(?:sets?|change[sd]) (?:the )?(?:channel |user )?(?:modes?[:/]? ?(?:to )?[-+#]|[-+][a-zA-Z]+(?: |$))",
    r"(?:has )?(?:sets?|change[sd]|cleared|removed) (?:the )?(?:channel )?topic(?: (?:to|of|for|on|from)\b|:|\.?$)",
    r"(?:was|has been) (?:kicked|banned) (?:(?:from|off) (?:[#&]|the channel)|by \S+(?: [(\[].*|:.*| from #.*)?$)",
    r"(?:has )?kicked (?:\S+ )?from (?:[#&]|the channel)|has kicked \S+ \(.*\)$",
    r"(?:gives|removes|takes) (?:voice|channel (?:half-)?operator status|channel (?:owner|admin) \w+) (?:to|from) ",
    r"(?:sets|removes) (?:(?:ban|quiet|exempt|invite(?: exempt)?) on \S+$|channel (?:keyword|limit)|user limit)",
    r"(?:de)?(?:opped|voiced) \S+$|(?:un)?banned \S*[!@]\S*$|(?:has )?invite[sd] \S+ (?:in)?to (?:join )?[#&]",
    r"(?:has )?changed (?:their )?host(?:name)?(?::| to | from )|is (?:now )?(?:logged in|authenticated) as \S+$",
)
_FROM_THE_CLIENT = (
    r"Now talking (?:in|on) |Topic (?:is|for|set|changed)\b|Set by \S+ on |Users on #|Loaded log from",
    r"(?:Joins|Parts|Quits|Topic|Nick change|Session Ident|Log message|netjoined):|Net(?:split|join)\b",
    r"Disconnected\b|(?:Rec|C)onnect(?:ing|ed|ion| retry)\b|Looking up |Attempting to rejoin |Rejoined |Retrieving #",
    r"Channel (?:[#&]|modes?\b|created|synchronized)|Mode [#&]|mode/|\.\.\[topic/|[#&]\S+ (?:mode|:)|[#&]\S+: mode",
    r"You (?:are now|have (?:joined|left|been)|were kicked)|(?:Cannot|Unable to) (?:join|send|connect|resolve)",
    r"Received a CTCP|DCC ",
)
_EVENT = re.compile(rf"{'|'.join(_FROM_THE_CLIENT)}|(?:\S++|{_ARCHIVE_NICK}) ++(?:{'|'.join(_AFTER_A_NICK)})")
_EVENT_MARK = re.compile(
    rf"(?:-!-|\*\*\*+|<?--+>?|<->|=!=|[<=]=>?|[→←⇐⇒↔ⓘ])(?:\s|$)|{LABEL}"
    r"|(?:dis|re)?connected$|joined channel$|\S+ (?:is live!|is now offline|has been (?:timed out|permanently banned)"
    r"|(?:re)?subscribed (?:at|with|for) |(?:is gifting|gifted) .*[Ss]ub)"  # Twitch
)
_NOTICE = re.compile(r"-[^\s-]\S{0,99}-(?:\s|$)|(?:--\s+)?(?:Pv)?Notice[(\t]|\[\S{1,64}\] |\(notice\) ")
_ACTION = re.compile(
    rf"(?:(?P<sure>Action:|-\*-|[•—])\s+|\*\s+|=== |\*\*\*(?=\w))(?P<rest>[{MODES}]?(?:"
    rf"(?<==== )(?P<spaced>{_ARCHIVE_NICK})|(?P<nick>{NICK})(?:!\S+@\S+)?:?)(?:\s(?P<text>.*))?$|.*)"
)


def classify(body: str) -> str | tuple[str, str]:
    """An action's nick and text, or the reason for skipping the line. `body` is what follows the timestamp."""
    if action := _ACTION.match(body):
        nick = action["spaced"] or action["nick"]
        if not nick or (not action["sure"] and is_event(action["rest"])):
            return EVENT
        return nick, action["text"] or ""
    if not body.startswith("-!-") and _NOTICE.match(body):
        return NOTICE
    return EVENT if _EVENT_MARK.match(body) or is_event(body) else NOT_UNDERSTOOD


def is_event(sentence: str) -> bool:
    return bool(_EVENT.match(sentence))
