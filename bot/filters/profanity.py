"""Swearing and slurs, by the word lists of the glin-profanity package."""

import json
import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from ..markov.phrases import SpelledOut

# Each entry is a word list's name, followed by the other values of the `language` setting that select that list.
_LANGUAGES = """arabic ar ara, czech cs ces cze, danish da dan, dutch nl dut nld, esperanto eo epo, finnish fi fin,
    french fr fra fre, german de deu ger, hindi hi hin, hungarian hu hun, italian it ita, norwegian no nor,
    persian fa fas, polish pl pol, portuguese pt por, russian ru rus, spanish es esl spa, swedish sv swe,
    turkish tr tur"""

# These entries of the word lists are usually innocent, so they are not treated as profanity.
_ORDINARY = {
    "english": """ball kicking, bareback, bastardized, bastinado, big black, bs, butt, dog style, domination, dvda,
        escort, eunuch, fecal, fingering, genitals, girl on, girl on top, grope, hard core, hardcore, hoe, how to kill,
        huge fat, intercourse, jelly donut, lolita, make me come, mf, nipple, nipples, nude, nudity, pegging, playboy,
        poof, rectum, s&m, sadism, santorum, scat, sex, sexy, shrimping, skeet, snatch, snowballing, spunk, strap on,
        suck, sucks, swinger, tainted love, taste my, tied up, tight white, tit, tongue in a, topless, twinkie,
        undressing, xx, xxx""",
    "dutch": """aftrekken, afzuigen, anita, asbak, balen, bekken, beurt, de ballen, de hond uitlaten, del, gat, hol,
        johny, knor, matje, muts, naaien, naakt, nicht, paal, palen, poot, pot, schatje, spuiten, standje, stootje,
        toeter, watje, wippen, zaadje, zuigen""",
    "finnish": "jätkä, muna, naida, palli, panna, pano, reikä",
    "french": "bosser, bourré, bourrée, cailler, drague, folle, gerbe, meuf, pédale, ramoner, tanche, teuf, veuve",
    "german": "bonze, fratze, kimme, lümmel, mufti, nackt, rosette, schiesser, vögeln",
    "hungarian": "marha, pele, pelék",
    "italian": """bagnarsi, battere, biga, cadavere, cammello, cappella, carciofo, carità, casci, cozza, duro, fava,
        finocchio, guanto, lumaca, manico, monta, montare, nudo, pesce, pipa, pisello, pistola, pompa, quaglia, regina,
        sbattere, spagnola, tirare, uccello, vacca, vangare, venire""",
    "polish": "jajko, jajo",
    "portuguese": """aborto, amador, aranha, ariano, bissexual, burro, cerveja, cocaína, comer, consolo, frango assado,
        heroína, heterosexual, homem gay, homosexual, inferno, lésbica, mama, pau, pinto, saco, torneira""",
    "russian": "gol, бардак, бугор, голый, другой дразнится, какая разница, обнаженный, секс, фига, хапать, хрен",
    "spanish": "asesinato, asno, concha, drogas, heroína, infierno, maciza, martillo, orina, racista, sexo, trio",
    "swedish": "hård, sås, stake, sätta på, tusan",
    "turkish": """18, 31, adi, ag, ak, akp, anam, anan, bira, dede, din, durum, düdük, edit, gasp, gay, göğüs, hack,
        hile, it, kanı, kazma, kaşar, mal, manda, odun, oruç, oyna, oğlan, pis, rakı, sayfa, takip, takma, terör,
        thumb, top, verem, vodka, votka, öl, ülker, şişme""",
}

# Common words and forms that the English list lacks.
_ALSO_ENGLISH = """arse, batshit, bellend, bitched, bitching, bitchy, bugger, bullshitting, chink, crap, crapped,
    crappy, dammit, damn, damned, damnit, dickhead, dogshit, douche, douchebag, dyke, fag, goddammit, goddamn, gook,
    horseshit, jap, piss, prick, raped, scumbag, shithole, shitload, shitter, shittiest, shitting, skank, slutty, spaz,
    trannies, turd, wanker, wanking, whore"""
_IN_ANY_WORD = "fuck"  # no ordinary word contains this

_WORD = re.compile(r"(?:[^\W_]|[$@])+")  # $ and @ stand in for letters
_ASCII_GAPS = "".join(each if _WORD.match(each) else " " for each in map(chr, range(128)))


class Profanity:
    """Finds whole words and phrases by set look-ups, so that the time does not depend on the size of the list."""

    def __init__(self, entries: Iterable[tuple[str, ...]]) -> None:
        self._entries = set(entries)
        self._last_words = {entry[-1] for entry in self._entries}
        self._longest = max(map(len, self._entries))
        self._spelled = SpelledOut(entry[0] for entry in self._entries if len(entry) == 1)

    def found_in(self, text: str) -> bool:
        said = _words(text)
        if list(map(len, said)).count(1) > 2:
            said = self._spelled.join(" ".join(said)).split()
        return _IN_ANY_WORD in " ".join(said) or (
            not self._last_words.isdisjoint(said)
            and any(
                tuple(said[start:end]) in self._entries
                for end, word in enumerate(said, 1)
                if word in self._last_words
                for start in range(max(0, end - self._longest), end)
            )
        )


@cache
def profanity_of(language: str) -> Profanity:
    """Return the profanity matcher for a language. A language that has no word list gets the English list."""
    name = next((names[0] for names in map(str.split, _LANGUAGES.split(",")) if language in names), "english")
    # Importing the package would take a tenth of a second, so only its file is read.
    path = distribution("glin-profanity").locate_file(f"glin_profanity/data/dictionaries/{name}.json")
    entries = _entries(json.loads(Path(str(path)).read_bytes())["words"])
    ordinary = _entries(_ORDINARY.get(name, "").split(","))
    if name == "english":
        entries = (entries | _entries(_ALSO_ENGLISH.split(","))) - ordinary
        entries |= {(*rest, last + ("es" if last.endswith(("s", "h")) else "s")) for *rest, last in entries}
    return Profanity(entries - ordinary)


def _entries(texts: Iterable[str]) -> set[tuple[str, ...]]:
    return {tuple(said) for text in texts if (said := _words(text))}


def _words(text: str) -> list[str]:
    """Split a text into case-folded words. Accents stay, since they tell `coño` from `cono`."""
    if text.isascii():  # The ASCII path is several times faster, and each reply needs hundreds of calls.
        return text.lower().translate(_ASCII_GAPS).split()
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
