"""Only what was typed, under the name of whoever typed it."""

import pytest

from blether.errors import LogError

SAID = [("Nell", "the fog is in"), ("kip", "so is the boat"), ("wren", "light the lamp"), ("kip", "on my way")]


def log(shape, said=SAID):
    return "".join(shape.format(nick=nick, text=text, m=10 + n % 50) + "\n" for n, (nick, text) in enumerate(said))


@pytest.mark.parametrize(
    "shape",
    [
        "12:{m} <#chat:{nick}> {text}", "12:{m}:00 <#chat:*.jp:{nick}> {text}", "12:{m} <#chat@ircnet:{nick}> {text}",
        "chat 2021-03-05 [12:{m}:00] <{nick}> {text}", "#chat 2021-03-05 12:{m} <{nick}> {text}",
        "[#chat] [12:{m}] <{nick}> {text}", "libera/#chat\t2021-03-05 12:{m}:00\t{nick}\t{text}",
        "#chat | 12:{m} | <{nick}> {text}", "#chat [12:{m}] {nick}: {text}", "lighthouse [12:{m}] <{nick}> {text}",
        "dev [12:{m}] <{nick}> {text}",
        "25/3/2021, 12:{m} - {nick}: {text} <Se editó este mensaje.>",
        "[25/03/2021 12:{m}:07] {nick}: {text} \u200e<Сообщение изменено>",
        "{nick}：{text}", "[12:{m}] {nick}： {text}",
        "#chat <{nick}> {text}", "[12:{m}] #chat <{nick}> {text}", "12:{m} [#chat] <{nick}> {text}",
        "2021-03-05 12:{m}:00\t#chat\t{nick}\t{text}", "[12:{m}] #chat: <{nick}> {text}",
        "[12:{m}] <{nick}> +{text}", "[12:{m}] <{nick}> -{text}", "12:{m}\t{nick}\t+{text}",
        "[12:{m}] <{nick}> [11:{m}:07] {text}", "[12:{m}] <{nick}> {text} [11:{m}:07]",
        "[12:{m}] <{nick}> [2021-03-05 11:{m}:07] {text}", "<{nick}> {text}      [12:{m}]",
        "<{nick}> {text}\t[12:{m}:07]",
        "<{nick}> {text} [9:{m} PM]", "<{nick}> {text}    12:{m}", "<{nick}> {text} (12:{m}:07)",
        "3/25/21, 9:{m}\u202fPM - {nick}: {text}", "25/3/21 9:{m} p.\xa0m. - {nick}: {text}",
        "25.03.21, 12:{m} - {nick}: {text} <This message was edited>", "[25/03/2021, 12:{m}:07] {nick}: {text}",
        "[0:{m}:07] {nick}: {nick} subscribed with Prime. They've subscribed for 3 months! {text}",
    ],
)  # fmt: skip
def test_shapes(load, shape):
    assert load(log(shape)).said == [(nick, text, False) for nick, text in SAID]


@pytest.mark.parametrize(
    "texts",
    [["+1", "+1", "+1 from me", "+1"], ["-_-", "-.-", "--help", "-1"], ["- wicks", "- oil", "- matches", "- tea"],
     ["try it with", "-v", "right", "so"], ["when?", "[12:30] or so", "fine", "see you [13:00]"],
     ["[12:00] <ann> hi", "[12:01] <bob> hi", "so", "what"]],
)  # fmt: skip
def test_what_people_type_stays(load, texts):
    assert load(log("[12:{m}] <{nick}> {text}", zip(["a", "b", "c", "d"], texts, strict=True))).texts == texts


def test_marks_that_begin_late_and_miss_the_loggers_own_lines(load):
    marked = [(nick, text if nick == "wren" else f"+{text}") for nick, text in SAID]
    result = load(log("[12:{m}] <{nick}> {text}", SAID * 400 + marked * 351))
    assert result.texts == [text for _, text in SAID] * 751


def test_a_replay_of_one_speaker(load):
    lines = ["<***> Buffer Playback...", "<kip> [11:00:07] hi", "* kip [11:00:09] waves", "<***> Playback Complete."]
    result = load("".join(f"12:00 {line}\n" for line in [*lines, "<kip> [11:30:00] is what it said"]))
    assert result.texts == ["hi", "waves", "[11:30:00] is what it said"]


def test_a_clock_in_the_margin_and_wrapped_lines(load):
    result = load("<Nell> the fog is in and so   [12:00]\n       is the boat\n<kip> yes\n* kip waves      [12:05]\n")
    assert [(m.text, m.clock) for m in result.messages] == [
        ("the fog is in and so is the boat", 720), ("yes", 720), ("waves", 725)
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("shape", "name", "nick"),
    [
        ("[12:{m}] <{nick}> {text}", "+Up the Rovers!!", "Up_the_Rovers!!"), ("[12:{m}] <{nick}> {text}", "P!p", "P!p"),
        ("[12:{m}] <{nick}> {text}", "Gwyn, Nell", "Gwyn,_Nell"), ("[12:{m}] <{nick}> {text}", "-=Pip=-", "-=Pip=-"),
        ("[12:{m}] <{nick}> {text}", 'Pip "P" Lee', 'Pip_"P"_Lee'), ("[12:{m}] <{nick}> {text}", "P\u200bip", "Pip"),
        ("[12:{m}] <{nick}> {text}", "Re:Pip", "Re:Pip"), ("[12:{m}] <{nick}> {text}", "@pip:example.org", "pip"),
        ("[12:{m}] <{nick}> {text}", "Pip [v:1.2]", "Pip_[v:1.2]"),
        ("[12:{m}] <{nick}> {text}", "Pip [a@b]", "Pip_[a@b]"),
        ("25/03/2021, 12:{m} - {nick}: {text}", "Re:Pip", "Re:Pip"),
        *((shape, "Skipper [TF:2]", "Skipper_[TF:2]") for shape in (
            "[12:{m}] <{nick}> {text}", "12:{m}\t{nick}\t{text}", "[12:{m}] {nick}: {text}",
            "25/03/2021, 12:{m} - {nick}: {text}")),
        ("[12:{m}] <{nick}> {text}", "Pip@home!", "Pip"), ("12:{m}\t{nick}\t{text}", "Pip O'Lee", "Pip_O'Lee"),
        ("(12:{m}:00) {nick}: {text}", "Émile van der Zee", "Émile_van_der_Zee"),
        ("(12:{m}:00) {nick}: {text}", "pip lee", "pip_lee"), ("{nick}: {text}", "Dr. Pip Lee", "Dr._Pip_Lee"),
        ("25/03/2021, 12:{m} - {nick}: {text}", "our pip 🌊 (work)", "our_pip_🌊_(work)"),
        ("[25/03/2021, 12:{m}:00] {nick}: {text}", "~\u202fPip Lee", "Pip_Lee"),
    ],
)  # fmt: skip
def test_odd_names(load, shape, name, nick):
    assert load(log(shape, [*SAID, (name, "hello: all")])).said[-1] == (nick, "hello: all", False)


@pytest.mark.parametrize(
    "text",
    ["<Media omitted>", "<Medien ausgeschlossen>", "<Без медиафайлов>", "\u200eimage omitted",
     "You deleted this message",
     "This message was deleted.", "IMG-0001.jpg (file attached)", "\u200e<attached: 0001.jpg>", "null",
     "PTT-20250328-WA0007.opus (archivo adjunto)", "Plan du port.pdf (fichier joint)", "IMG-0002.jpg（附件）",
     "DOC-20250328-WA0001. (файл добавлен)", "<anexado: 0002-PHOTO.jpg>", "voici < pièce jointe : 0003.jpg >",
     "plan.pdf \u200edocument absent", "<省略>", "<मीडिया के बिना>", "[图片]",
     "sea shanty.m4a (archivo adjunto)", "\u200f<המדיה לא נכללה>", "ubicación: https://maps.google.com/?q=1.2,3.4",
     "kip subscribed at Tier 2.", "Kip is gifting 5 Tier 1 Subs to Nell's community!",
     "9 raiders from kip have joined!"],
)  # fmt: skip
def test_placeholders(load, text):
    result = load(log("25/03/2021, 12:{m} - {nick}: {text}", [*SAID, ("kip", text)]))
    assert (len(result.messages), result.skipped.total()) == (len(SAID), 1)


def test_whatsapp_notices_and_further_lines_are_nobody_speaking(load):
    others = '25/03/2021, 12:00 - Pip changed the subject to "Boats: all"\nNote: bring oil\n' * 5
    assert load(others + log("25/03/2021, 12:{m} - {nick}: {text}")).texts == [text for _, text in SAID]


def test_a_whois_is_no_action_but_a_bracketed_nick_can_act(load):
    lines = ["<[pip]>\thi", "*\t[pip] waves", "*\t[kip] has any wording", "*\tkip is ~k@h * Kip", "*\tkip on @#chat #b"]
    assert load("".join(f"Mar 05 12:00:00 {line}\n" for line in lines)).texts == ["hi", "waves"]


@pytest.mark.parametrize(
    "opening",
    ["**** DÉBUT DU JOURNAL À Fri Mar  5 12:00:00 2021\n", "12:00 *\tkip est maintenant connu sous le nom de kip_\n",
     "**** BEGIN LOGGING AT Fri Mar  5 12:00:00 2021\n12:00 *\tNu pratend in #chat\n",
     "12:00 *\tParla in #chat\n12:00 *\tIl topic di #chat è barche\n"],
)  # fmt: skip
def test_translated_events(load, opening):
    speech = log("12:{m} <{nick}>\t{text}")
    assert load(f"{opening}{speech}12:20 *\tNell donne la parole à kip\n").texts == [text for _, text in SAID]


def test_an_action_about_a_channel_is_no_translation(load):
    assert load("12:00 * kip pops over to #tea\n12:01 <Nell> bye\n").texts == ["pops over to #tea", "bye"]


def test_events_in_a_loggers_own_words(load):
    events = "[12:00] pip, joining. (#chat)\n[12:00] ~~ pip has wandered off (Quit)\n" * 10
    assert load(events + log("[12:{m}] {nick}: {text}")).texts == [text for _, text in SAID]


def test_one_channel_of_several(load):
    mixed = "#tea 12:00 <Nell> tea\n#chat 12:00 <kip> chat\nwren 12:01 <wren> in private\n#chat 12:02 <kip> more\n"
    result = load(mixed, target=("local", "#chat"))
    assert (result.texts, result.skipped) == (["chat", "more"], {"another channel": 2})
    assert load(mixed, from_channel="#TEA").texts == ["tea"]
    with pytest.raises(LogError, match=r"(?s)several channels.*--from '#chat'.*#tea$"):
        load(mixed)


def test_a_month_is_no_channel(load):
    pasted = "lighthouse [12:00] <wren> pasted\n"
    assert load(log("Mar 05 12:{m}:00 <{nick}> {text}") + pasted).texts == [text for _, text in SAID]


def test_weekdays_are_no_channels(load):
    days = "Freitag 05.03.2021 23:59 <Nell> late\nSamstag 06.03.2021 00:01 <kip> early\n"
    assert load(days).texts == ["late", "early"]
    assert load(days.replace("06.03", "05.03"), from_channel="Samstag").texts == ["early"]


def test_a_marked_action(load):
    assert load("[12:00] <kip> +\x01ACTION waves\x01").said == [("kip", "waves", True)]


def test_names_before_a_wide_colon(load):
    said = [("小林", "问题：谁买面包 ps: 快点"), ("阿美", "我去买")] * 2
    assert load(log("{nick}：{text}", said)).said == [(nick, text, False) for nick, text in said]


@pytest.mark.parametrize(
    "text", ["it costs 3.50 (with tax)", "I like node.js (mostly)", "<3", "type /join <channel name>"]
)
def test_speech_that_resembles_a_placeholder_stays(load, text):
    assert load(log("[12:{m}] {nick}: {text}", [*SAID, ("kip", text)])).texts[-1] == text


@pytest.mark.parametrize(
    "mention", ["@15550100199", "@\u2068\u202a+1\xa0(555) 010\u20110199\u202c\u2069", "@+44 20 7946 0958"]
)
def test_a_mention_by_phone_number_is_dropped(load, mention):
    said = [("Lin", f"ask {mention} about it"), ("Ola", mention), ("Ola", "> what Lin said")]
    assert load(log("14/10/2021, 15:{m} - {nick}: {text}", said)).texts == ["ask about it"]
