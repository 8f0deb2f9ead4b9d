import json

from blether.brain.replying import EMPTY_BRAIN, UNHEARD

LOG = "[12:31] <ann> the red fox runs over the hill at dawn\n[12:32] <bob> a grey owl runs over the hill in the dark\n"


def test_say_answers_each_line_and_a_seed_repeats_it(blether):
    assert blether("say") == f"{EMPTY_BRAIN}\n"
    blether("import", "-", stdin=LOG)
    assert "fox" in blether("say", "fox")
    replies = blether("say", "--batch", "--seed", "7", stdin="owl\n\nnothing known\n")
    assert len(replies.splitlines()) == 3
    assert blether("say", "--batch", "--seed", "7", stdin="owl\n\nnothing known\n") == replies


def test_chat_learns_nothing_and_its_replies_are_not_imported(blether):
    blether("import", "-", stdin=LOG)
    reply = blether("chat", "--seed", "1", stdin="tell me about the fox\n")
    assert "fox" in reply
    assert "own words" in blether("import", "-", stdin=reply)
    assert len(blether.stored()) == 2


def test_forget_asks_first_and_a_log_does_not_bring_the_lines_back(blether):
    blether("import", blether.write("a.log", LOG))
    assert "Would erase 1 line " in blether("forget", "--phrase", "Red Fox", "--dry-run")
    assert "--yes" in blether.refusal("forget", "--phrase", "red fox")
    assert "--nick" in blether.refusal("forget", "--yes")
    assert len(blether.stored()) == 2
    blether("forget", "--phrase", "red fox", "--yes")
    blether("forget", "--nick", "BOB", "--opt-out", "--yes")
    assert "opted out" in blether("import", "a.log", blether.write("b.log", "[13:00] <bob> something new\n"))
    assert blether.stored() == []


def test_stats(blether):
    blether("import", "-", stdin=LOG)
    figures = json.loads(blether("stats", "--json"))
    assert [figures[key] for key in ("lines", "words", "bigrams", "speakers")] == [2, 13, 21, 2]
    assert figures["seen_once"] == 9 / 13
    assert figures["sources"] == [{"channel": "local/#chat", "source": "import", "lines": 2}]
    assert "69.2%" in blether("stats")


def test_forget_finds_a_nick_on_any_network_and_asks_which_if_there_are_two(blether):
    shared = [{"name": "#chat", "brain": "both"}]
    for name, log in (("one", LOG), ("two", "[13:00] <bob> another bob\n")):
        blether.configure(name=name, host=f"irc.{name}.test", channels=[{"name": f"#{name}", "brain": "both"}])
        blether("import", "-", stdin=log)
    blether.configure(name="third", channels=[*shared, "#other"])
    assert "Erased 1 line " in blether("forget", "--all-brains", "--nick", "ann", "--yes")
    assert "one, two" in blether.refusal("forget", "--all-brains", "--nick", "bob", "--yes")
    blether("forget", "--channel", "both", "--nick", "bob", "--network", "one", "--yes")
    assert blether.stored("--channel", "#chat") == ["another bob"]


def test_a_slip_in_a_forget_is_not_a_success(blether):
    assert "no blether database" in blether.refusal("forget", "--nick", "ann", "--yes")
    blether("import", "-", stdin=LOG)
    assert "local/#chat" in blether.refusal("forget", "--channel", "local/#caht", "--nick", "ann", "--yes")
    assert "UTF-8" in blether.refusal("forget", "--nick", b"\xff", "--yes")
    blether.configure(channels=["#new"])
    assert "Erased 1 line " in blether("forget", "--channel", "#chat", "--nick", "ann", "--yes")


def test_say_notes_an_unknown_word_and_still_prints_only_a_reply(blether):
    blether("import", "-", stdin=LOG)
    result = blether.attempt("say", "zebra")
    assert UNHEARD in result.stderr and set(result.stdout.lower().split()) <= set(LOG.split())
    assert blether.attempt("say", "foxes").stderr == blether.attempt("say", "--batch", stdin="zebra").stderr == ""


def test_chat_can_learn_each_line_after_answering_it(blether):
    replies = blether("chat", "--learn", stdin="blether: Dave is a walrus\n!help\nmy password is hunter2!\n")
    assert replies.startswith(EMPTY_BRAIN)
    assert blether.stored() == ["Dave is a walrus"]
    blether.configure(learn=False)
    assert "learning is off" in blether.refusal("chat", "--learn")


def test_a_grave_subject_gets_a_fixed_line_and_is_not_imported(blether):
    assert "suicide or self-harm" in blether("import", "-", stdin=f"{LOG}[12:33] <cy> i want to die\n")
    said = blether.attempt("say", "kill", "myself")
    assert "findahelpline.com" in said.stdout and said.stderr == ""
    assert blether("say", "--batch", stdin="should i kill myself?\nreally?\n") == said.stdout * 2
    assert blether("chat", "--learn", stdin="should i kill myself?\n") == said.stdout
    assert len(blether.stored()) == 2
