"""Swear words and slurs in every language, and the ordinary words that look like them."""

import re

import pytest
import Stemmer

from blether import BletherError, Brain
from blether.filters import profanity
from blether.filters.profanity import profanity_of
from blether.languages import WITHOUT_STEMMER, stemmer

LANGUAGES = [*Stemmer.algorithms(), *WITHOUT_STEMMER]

RUDE = {
    "arabic": "يا شرموطة, الشرموطه, كسمك, طيزك, قَحْبَة",
    "chinese": "你他妈的在干什么, 这个傻逼, 臭婊子, 幹你娘, 你这个王八蛋啊, 这是shit吧",
    "czech": "kurvo, píčovina, zasraný, zmrdi",
    "danish": "lortejob, røvhuller, kællingen",
    "dutch": "kutweer, klootzakken, kankerlijer",
    "english": "shitstorm, bitchin, negroes, 🖕, sh\u200bit, a Maine Coon and a coon, cum, f.u.c.k",
    "esperanto": "fikas, fekaĵo",
    "finnish": "vittuun, perkeleen, saatanan, paskaa, koiranpaskaa, kusipäät, huoria",
    "french": "putains, merdique, bande d'enculés, l’enfoiré, connasses, ta gueule",
    "german": "Scheisse, Scheißwetter, Riesenarschloch, Hurensöhne, verfickte",
    "hindi": "चूतिया, मादरचोद, भोसड़ीके, गाँड, bhenchod",
    "hungarian": "bazdmeg, elbaszott, faszom, kurvára",
    "italian": "cazzi, stronzate, fanculo, incazzato",
    "japanese": "このクソ野郎, あいつ死ねよ, このビッチが, ﾌｧｯｸ, くそったれだ",
    "korean": "씨발놈아, 병신같은, 개새끼들, 좆같네, ㅅㅂ",
    "norwegian": "faen, jævlig, drittsekker",
    "persian": "کسکش, كسكش, مادرجنده, کیرم",
    "polish": "kurwo, spierdalaj, zajebiście, chujowy",
    "portuguese": "puto, fodido, caralhos, buceta",
    "russian": "суки, блять, нахуй, распиздяй, заебал, ёбаный, ебаный, долбоёб, мудаки, с у к а",
    "spanish": "joder, jodido, puto, putas, cabrones, pendejada",
    "swedish": "jävla, fittan, horor, gubbjävel",
    "thai": "ไอ้เหี้ยนี่, ควยอะไร, มึงเป็นใคร, อีดอกทอง",
    "turkish": "SİKTİR, orospuya, pezevenge",
}
ORDINARY = {
    "arabic": "شعر, حمام, لبن, عايز, كون, عينيك, ميكانيكي, مثلي, يهودي",
    "catalan": "retard",
    "chinese": "路口交通, 一次性交费, 他妈妈的车, 我操作电脑, 复杂种类, 牛奶, 成人, 性, 同性恋",
    "czech": "to je fuk, knihovna, sranda",
    "danish": "slut, fag, tosser, røveri",
    "dutch": "douche, Dick, gras maaien, borstkanker, strontium, homo",
    "english": """Maine Coon, Maine Coons, maine coon maine coon, summa cum laude, Moby-Dick, spick and span,
        spic and span, a chink in the armour, pussy cat, Cummings, BitchX, gay, lesbian, Jew, Muslim""",
    "estonian": "paki",
    "finnish": "tavara, pistää, pipari, sovittu, opaskoira, kustannus",
    "french": "en retard, les retards, douche, pique-nique, cul-de-sac, un baiser, mes p'tits chiens",
    "german": "dick, jap, Ass, Marsch, Nachbarschaft, schwul, Jude",
    "hindi": "गांधी, लंडन, चूड़ी, kutta",
    "hungarian": "szarvas, faszén, baszk",
    "indonesian": "semen",
    "italian": "cime di rapa e rape, stronzio, palle",
    "japanese": "ファンタジー, ユダヤ人, レズビアン, アナルコ, マイケル・ジャクソン, ぱちんこ, 必死ね, いたずら, 交配",
    "korean": "보지 마, 자지 마, 시발점, 날씨발표, 질병신고, 5개년 계획, 미친 듯이",
    "norwegian": "slutt, slut, fag, rape",
    "persian": "هیچ کس, هیچ كس, سوپر, عکس",
    "polish": "sukces, cechuje, jajko",
    "portuguese": "negro, lésbica, computador",
    "romanian": "cum, fag, crap",
    "russian": "хлеб, себе, требовать, рубля, употреблять, страхует, мудрый, барсука, сучья, Херсон, гей, еврей",
    "spanish": "negro, computadora, disputa, folleto, cono",
    "swedish": "slut, prick, smuts, ett stort fan",
    "thai": "กะปิ, ขี้เกียจ, หีบ, ห่าง, ประตูด้านหน้า, ผู้เชี่ยวชาญ, แกงกะหรี่, โหดเหี้ยม, ให้กู้เงิน",
    "turkish": "beğen, destek, götürmek, sık sık, cunta, eşcinsel, müslüman, yahudi, hristiyan",
}


@pytest.mark.parametrize("language", RUDE)
def test_swear_words_are_found_in_their_usual_forms(language):
    assert [text for text in RUDE[language].split(",") if not profanity_of(language).found_in(text)] == []


@pytest.mark.parametrize("language", ORDINARY)
def test_ordinary_words_are_allowed(language):
    assert [text for text in ORDINARY[language].split(",") if profanity_of(language).found_in(text)] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_english_list_applies_under_every_language(language):
    assert all(map(profanity_of(language).found_in, ["bullshit", "bitches", "faggot", "niggers"]))


def test_an_exception_holds_only_in_its_own_language():
    assert all(map(profanity_of("english").found_in, ["dick", "jap", "retard", "slut", "fag"]))
    assert profanity_of("german").found_in("retard")
    assert profanity_of("french").found_in("dick")


@pytest.mark.parametrize("language", ["english", "none", "german"])
@pytest.mark.parametrize("other", ["arabic", "chinese", "korean", "russian", "thai"])
def test_a_list_in_another_script_applies_under_any_language(language, other):
    assert [text for text in RUDE[other].split(",") if not profanity_of(language).found_in(text)] == []


@pytest.mark.parametrize(
    ("language", "text", "found"),
    [
        ("english", "このクソ野郎", True),
        ("english", "体を 操 る", False),
        ("english", "操", True),
        ("japanese", "操", False),
        ("english", "کسکش", True),
        ("english", "هیچ کس", False),
        ("english", "كس", True),
        ("arabic", "كون چبير", False),
        ("english", "привет suka", False),
    ],
)
def test_a_borrowed_list_is_kept_from_other_languages_in_the_same_script(language, text, found):
    assert profanity_of(language).found_in(text) is found


@pytest.mark.parametrize(
    ("code", "name"), [("ko", "korean"), ("zh", "chinese"), ("jpn", "japanese"), ("TH", "thai"), ("thai", "thai")]
)
def test_a_language_without_a_stemmer_is_accepted(tmp_path, code, name):
    with Brain(tmp_path / "brain.db", language=code) as brain:
        brain.learn("the cat sleeps")
        assert brain.policy.settings.language == name
        assert stemmer(brain.policy.settings.language) is None
        assert brain.reply("cats") == "the cat sleeps"


def test_a_misspelled_language_without_a_stemmer_is_suggested(tmp_path):
    with pytest.raises(BletherError, match="did you mean `korean`"):
        Brain(tmp_path / "brain.db", language="koraen")


@pytest.mark.parametrize("language", profanity._file().sections())
def test_the_amendments_are_well_formed(language):
    lists = profanity._file()[language]
    assert language in LANGUAGES
    assert set(lists) <= {"banned", "ordinary", "innocent"}
    entries = [entry.strip() for text in lists.values() for entry in text.split(",")]
    assert [entry for entry in entries if not re.fullmatch(r"\*?([^()|*]|\([^()*]+\))+\*?", entry)] == []


GERMAN = """die Fähre ist bullshit heute, wo sind meine bitches heute, der Kapitän ist so ein faggot,
    das Wetter ist echt shit, die Fähre ist echt spät, wo sind meine Schlüssel, der Kapitän ist heute nett,
    das Wetter ist heute schön"""
RUSSIAN = """опять этот паром сука опоздал, паром ушёл нахуй без нас, ну это пиздец а не погода,
    погода блять опять испортилась, этот мудак забыл ключ от лодки, ключ от лодки висит у двери,
    паром опять ушёл без нас, сегодня погода хорошая"""
KOREAN = """씨발 오늘 배가 또 늦었어, 그 병신 열쇠를 잃어버렸어, 오늘 날씨 씨발 너무 춥다, 그 개새끼 또 늦었어,
    오늘 배가 일찍 왔어, 그 친구 열쇠를 찾았어, 오늘 날씨 너무 좋다, 내일 또 보자"""


@pytest.mark.parametrize(
    ("language", "log", "rude"),
    [
        ("german", GERMAN, "bullshit|bitches|faggot|shit"),
        ("russian", RUSSIAN, "сука|нахуй|пиздец|блять|мудак"),
        ("korean", KOREAN, "씨발|병신|개새끼"),
        ("none", KOREAN, "씨발|병신|개새끼"),
        ("japanese", "あの船はクソ遅い, あの船はとても遅い, 今日はクソ寒いね, 今日はとても寒いね", "クソ"),
    ],
    ids=["german", "russian", "korean", "none", "japanese"],
)
def test_a_brain_that_learned_to_swear_does_so_only_if_allowed(tmp_path, language, log, rude):
    lines = [line.strip() for line in log.split(",")]
    with Brain(tmp_path / "brain.db") as brain:
        assert brain.learn(lines) == len(lines)

    def replies(**settings):
        for seed in range(1, 6):
            with Brain(tmp_path / "brain.db", seed=seed, language=language, **settings) as brain:
                yield from filter(None, map(brain.reply, lines))

    polite = list(replies())
    assert polite
    assert [reply for reply in polite if re.search(rude, reply)] == []
    assert any(re.search(rude, reply) for reply in replies(profanity=True))
