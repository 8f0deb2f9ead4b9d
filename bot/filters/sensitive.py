"""Recognising secrets and contact details. A doubtful line counts as secret, since not learning it costs little."""

import re
import string

NAMES_A_SECRET = "pass(?:word|wd|phrase|code|wort)?|pwd?|secret|token"

_OCTET = r"(?:25[0-5]|2[0-4]\d|[01]?\d?\d)"
_HEX = "[0-9a-f]{1,4}"

_LOG_IN = re.compile(
    r"""(?:nickserv|authserv|\bns)\S{0,64}+\s+
        (?:identify|id|register|ghost|regain|recover|release|auth|login|set\s+pass\w*)\s+\S
      | ^\W*(?:\w{0,2}msg\s+\S+\s+)?identify\s+\S+(?:\s+\S+)?$
      | \bidentify\s+(?:\S+\s+)?[^\s\d]*+\d\S*+$""",
    re.VERBOSE,
)
_PASSWORD = re.compile(
    rf"""(?:{NAMES_A_SECRET}|(?:api|access|secret|private)[-_ ]?key)["']?
        (?: \s*=\s*\S | \s*:\s*(?:\S{{4,128}}+$|\S{{128}}) | (?:\s*:|\s+is:?)\s*\S{{0,128}}[\d@#$%&*_] )
      | \b(?:my|our|the|root|admin|wifi)\s+(?:\w+\s+)?pass(?:word|phrase)\s+is:?\s+\S+$
      | private\skey-----""",
    re.VERBOSE,
)
_ADDRESS = re.compile(r"[\w.+-]@[\w-]+(?:\.[\w-]+)*\.[^\W\d]{2}|://[^\s/:]+:[^\s/]+@")
_NUMBER = re.compile(
    rf"""(?<![\w.]) (?=[\d+(@]|{_HEX}:)
                    (?: (?:{_OCTET}\.){{3}}{_OCTET} (?!\w|\.\d)
                      | (?:{_HEX}:){{5,7}}{_HEX} | (?:{_HEX}:){{1,6}}:{_HEX}\b
                      | \+\d(?:[ ().-]{{0,2}}\d){{8,14}} | \(?\d{{3}}\)?[ .-]\d{{3}}[ .-]\d{{4}}\b
                      | @\d{{8,15}}\b
                      | \d{{4}}(?:[ -]\d{{4}}){{3}} )""",
    re.VERBOSE,
)
_LONG_RUN = re.compile(r"[\w+/-]{20,}", re.ASCII)
_TOKEN = re.compile(
    r"(?<![a-z])(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|[sr]k[-_](?:live|test|proj|ant)|AKIA|AIza|eyJ)"
)
_RANDOM = re.compile(r"[A-Za-z0-9]{20,}")

_DIGITS = string.digits.encode()
_RUN_CHARACTERS = (string.ascii_letters + string.digits + "_+/-").encode()
_AS_RUNS = bytes.maketrans(_RUN_CHARACTERS, b"x" * len(_RUN_CHARACTERS))
_RUN = b"x" * 20


def looks_secret(text: str) -> bool:
    """Whether a text seems to hold a secret or a contact detail. Cheap tests spare most lines the slow regexes."""
    lower, raw = text.lower(), text.encode(errors="replace")
    if ("identify" in lower or "kserv" in lower or "hserv" in lower or "ns " in lower[:9]) and _LOG_IN.search(lower):
        return True
    names_one = "pass" in lower or "key" in lower or "pw" in lower or "token" in lower or "secret" in lower
    if (names_one and _PASSWORD.search(lower)) or ("@" in lower and _ADDRESS.search(lower)):
        return True
    if ("::" in lower or len(raw) - len(raw.translate(None, _DIGITS)) >= 4) and _NUMBER.search(lower):
        return True
    return raw.translate(_AS_RUNS).find(_RUN) >= 0 and any(map(_is_token, _LONG_RUN.findall(text)))


def _is_token(run: str) -> bool:
    return bool(_TOKEN.search(run)) or any(not part.isalpha() for part in _RANDOM.findall(run))
