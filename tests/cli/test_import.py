import gzip
import json
import stat

LOG = """\
[12:30] *** Joins: ann (ann@example.org)
[12:31] <ann> otters hold \x02hands\x02
[12:32] <bob> ann: badgers dig deep
[12:33] * bob yawns
[12:34] <ubottu> I am a bot
[12:35] <ann> !seen bob
"""
LEARNED = ["otters hold hands", "badgers dig deep", "yawns"]


def test_the_summary_gives_the_format_the_reasons_and_the_talkers(blether):
    blether.configure(ignore=["ubottu"])
    summary = " ".join(blether("import", blether.write("a.log", LOG)).split())
    assert all(
        part in summary for part in ("Format: ", "Learned 3 lines", "ignored 1", "command 1", "event 1", "bob 2")
    )
    assert blether.stored() == LEARNED


def test_a_preview_stores_nothing_and_says_why_not(blether):
    blether.configure(ignore=["ubottu"])

    def preview():
        return [json.loads(line) for line in blether("import", "--preview", "-", stdin=LOG).splitlines()]

    assert [line["skipped"] for line in preview()] == [None, None, None, "ignored", "command"]
    assert not (blether.folder / "brain.db").exists()
    blether("import", "-", stdin=LOG)
    assert preview()[1] == {"nick": "bob", "text": "ann: badgers dig deep", "action": False, "skipped": "already known"}


def test_importing_again_adds_only_what_is_new_and_can_be_undone(blether):
    blether.configure(ignore=["ubottu"])
    blether("import", blether.write("a.log", LOG))
    (blether.folder / "grown.gz").write_bytes(gzip.compress(f"{LOG}[12:40] <ann> one more\n".encode()))
    assert "Learned 1 line " in blether("import", "grown.gz")
    first, second = json.loads(blether("imports", "--json"))
    assert (first["lines"], second["files"]) == (3, "grown.gz")
    blether("imports", "--undo", str(first["number"]), "--yes")
    assert blether.stored() == ["one more"]
    assert "no import 9" in blether.refusal("imports", "--undo", "9")
    assert "Learned 3 lines" in blether("import", "a.log")


def test_an_import_is_undone_by_its_number_alone(blether):
    blether.configure(channels=["#chat", "#tea"])
    for channel in ("#chat", "#tea"):
        blether("import", "--channel", channel, "-", stdin="[12:00] <ann> otters hold hands\n")
    assert "no import 2" in blether.refusal("imports", "--undo", "2", "--channel", "#chat")
    assert "Erased the 1 line " in blether("imports", "--undo", "2", "--yes")
    assert (blether.stored("--channel", "#chat"), blether.stored("--channel", "#tea")) == (["otters hold hands"], [])


def test_a_bad_file_is_named_and_does_not_stop_the_others(blether):
    (blether.folder / "photo.png").write_bytes(bytes(range(256)) * 50)
    (blether.folder / "latin.log").write_bytes(b"[12:00] <ann> caf\xe9 au lait\n[12:01] <ann> plain tea\n")
    result = blether.attempt("import", "photo.png", "latin.log")
    assert result.returncode == 1 and "photo.png" in result.stderr and "--encoding" in result.stdout
    blether("import", "--encoding", "latin-1", "latin.log")
    assert blether.stored() == ["plain tea", "café au lait"]


def test_export_then_import_gives_the_same_model(blether):
    blether.configure(channels=["#chat", "#copy"])
    assert "several brains" in blether.refusal("export")
    blether("import", "--channel", "#chat", blether.write("a.log", LOG + "[12:36] <ann> bob: note: twice: over\n"))
    blether("export", "--channel", "#chat", "-o", "out.jsonl")
    assert stat.S_IMODE((blether.folder / "out.jsonl").stat().st_mode) == 0o600
    assert "exists" in blether.refusal("export", "--channel", "#chat", "-o", "out.jsonl")
    blether("import", "--channel", "#copy", "out.jsonl")
    assert blether.stored("--channel", "#copy") == blether.stored("--channel", "#chat")
    assert blether.stored("--channel", "#copy", "--nick", "BOB") == LEARNED[1:]


def test_the_lines_before_the_damage_in_an_archive_are_learned(blether):
    log = "".join(f"[12:00] <ann> line {number} {'of many ' * 25}\n" for number in range(990))
    (blether.folder / "cut.gz").write_bytes(gzip.compress(log.encode())[:-20])
    assert "cut short" in blether.refusal("import", "cut.gz")
    assert len(blether.stored()) > 600


def test_lines_of_a_shared_brain_stay_with_their_network(blether):
    networks = [{"name": name, "host": "127.0.0.1", "channels": [{"name": "#chat", "brain": "both"}]} for name in "ab"]
    blether.configure(top={"networks": networks})
    assert "several networks" in blether.refusal("import", "-", stdin=LOG)
    for name in "ab":
        blether("import", "--channel", f"{name}/#chat", "-", stdin=f"[12:00] <ann> said on {name}\n")
    assert blether.stored("--network", "b") == ["said on b"]
    assert "--network" in blether.refusal("import", "--channel", "a/#chat", "-", stdin=blether("export"))
    assert "Erased 1 line " in blether("forget", "--phrase", "said", "--network", "a", "--yes")
