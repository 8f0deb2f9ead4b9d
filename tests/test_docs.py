"""The docs name all that exists, and nothing that does not. The settings are held to theirs in tests/config."""

import re
from pathlib import Path

import pytest

from blether.chat.commands import COMMANDS, find_command
from blether.cli import blether
from blether.filters.input import Reason
from blether.store.tables import metadata

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
OTHER_BOTS_COMMANDS = {"seen"}

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def first_column(name):
    """What stands as code in the first column of a page's tables."""
    cells = re.findall(r"^\| ((?:\\\||[^|])*)", (ROOT / "docs" / name).read_text(), re.MULTILINE)
    return {code.replace("\\|", "|") for cell in cells for code in re.findall("`(.*?)`", cell)}


def test_the_chat_page_lists_the_commands_with_their_usage():
    assert first_column("chat.md") == {command.usage("!") for command in COMMANDS}


def test_the_operating_page_lists_the_commands():
    metrics = {name for name in first_column("operating.md") if name.startswith("blether_")}
    assert first_column("operating.md") - metrics == set(blether.commands)


def test_the_privacy_page_lists_the_reasons():
    assert first_column("privacy.md") == set(Reason)


def test_the_architecture_page_lists_the_tables():
    assert {name for name in first_column("architecture.md") if re.fullmatch("[a-z_]+", name)} == set(metadata.tables)


@every_page
def test_examples_use_commands_and_options_that_exist(page):
    text = page.read_text()
    for name in set(re.findall(r"`!([a-z]+)", text)) - OTHER_BOTS_COMMANDS:
        assert find_command(name), name
    for name, rest in re.findall(r"(?:^|`|^\$ )blether ([a-z]+)([^`|\n]*)", text, re.MULTILINE):
        options = {option for parameter in blether.commands[name].params for option in parameter.opts}
        assert set(re.findall(r" (--[a-z-]+)", rest)) <= options | {"--help"}


@every_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target


def test_the_readme_lists_every_page():
    assert all(f"(docs/{page.name})" in PAGES[0].read_text() for page in PAGES[1:])
