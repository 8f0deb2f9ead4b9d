"""The values of the `language` setting, and stemming for the languages that have a stemmer."""

from collections.abc import Callable

import Stemmer

# Each entry is a language's name, followed by the ISO codes and the other names that select it.
_ALIASES = """arabic ar ara, armenian hy hye arm, basque eu eus baq, catalan ca cat, chinese zh zho chi,
    czech cs ces cze, danish da dan, dutch nl dut nld dutch_porter kraaij_pohlmann, english en eng porter,
    esperanto eo epo, estonian et est, finnish fi fin, french fr fra fre, german de deu ger, greek el ell gre,
    hindi hi hin, hungarian hu hun, indonesian id ind, irish ga gle, italian it ita, japanese ja jpn, korean ko kor,
    lithuanian lt lit, nepali ne nep, norwegian no nor, persian fa fas pers, polish pl pol, portuguese pt por,
    romanian ro ron rum, russian ru rus, serbian sr srp, sesotho st sot, spanish es esl spa, swedish sv swe,
    tamil ta tam, thai th tha, turkish tr tur, yiddish yi yid"""
_NAMES = {alias: names[0] for names in map(str.split, _ALIASES.split(",")) for alias in names}

WITHOUT_STEMMER = ("chinese", "japanese", "korean", "thai", "none")


def language_name(language: str) -> str:
    """Return the English name for a value of the setting, such as `german` for `de`. The settings hold only names."""
    return _NAMES.get(language, language)


def stemmer(language: str) -> Callable[[str], str] | None:
    """Return the function that stems a word, or None if the language has none. An unknown language is a KeyError."""
    return None if language in WITHOUT_STEMMER else Stemmer.Stemmer(language, 0).stemWord
