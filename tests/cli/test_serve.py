import stat


def test_init_writes_a_private_config_that_passes_the_check_once_it_names_a_server(blether):
    assert "exists" in blether.refusal("init")
    blether("init", "-c", "new.yaml")
    assert stat.S_IMODE((blether.folder / "new.yaml").stat().st_mode) == 0o600
    assert "new.yaml:6: host: is only a placeholder" in blether.refusal("-c", "new.yaml", "check")
    blether.write("new.yaml", (blether.folder / "new.yaml").read_text().replace("irc.example.org", "127.0.0.1"))
    assert "is valid" in blether("-c", "new.yaml", "check")


def test_only_the_commands_that_connect_need_the_password(blether):
    blether.configure(password="${BLETHER_UNSET}")
    assert "BLETHER_UNSET" in blether.refusal("check")
    assert "BLETHER_UNSET" in blether.refusal("run")
    assert blether("export") == ""


def test_options_that_would_be_ignored_are_refused(blether):
    assert "--server" in blether.refusal("run", "--nick", "other")
    assert "--channel" in blether.refusal("run", "--server", "127.0.0.1")


def test_the_demo_learns_answers_and_leaves_nothing_behind(blether, monkeypatch):
    (blether.folder / "config.yaml").unlink()
    monkeypatch.setenv("TMPDIR", str(blether.folder))
    result = blether.attempt(
        "demo", "--seed", "1", stdin="zebras adore trombones\n!say zebras\nblether: tea?\n!forget phrase zebras\n"
    )
    first, second, third = (line for line in result.stdout.splitlines() if line.startswith(("<blether>", "* blether")))
    assert "zebras" in first and "tea" in second and "erased" in third
    assert "127.0.0.1 port " in result.stderr
    assert result.returncode == 0 and not list(blether.folder.iterdir())


def test_the_demo_waits_for_the_answer_to_every_kind_of_call(blether):
    calls = ["hi blether", "blether?", "/me pokes blether", "blether：你好", "thanks, blether"]
    lines = blether.attempt("demo", stdin="\n".join(calls)).stdout.splitlines()
    assert [line.startswith("<guest>") for line in lines] == [True, False] * len(calls)
