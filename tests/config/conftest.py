import pytest

from blether.config.loader import load
from blether.errors import ConfigError


@pytest.fixture
def loaded(tmp_path):
    """Load a file of one network, given the network's further lines and any for the top level."""

    def loaded(network="", top="", **options):
        path = tmp_path / "config.yaml"
        lines = "".join(f"    {line}\n" for line in network.split("\n"))
        path.write_text(f"networks:\n  - host: irc.example.org\n{lines}{top}\n", encoding="utf-8")
        return load(path, **options)

    return loaded


@pytest.fixture
def faults(loaded, tmp_path):
    """The faults of such a file, each from its line number on. The network's further lines start at 3."""

    def faults(network="", top=""):
        with pytest.raises(ConfigError) as caught:
            loaded(network, top)
        return [line.removeprefix(f"{tmp_path}/config.yaml:") for line in str(caught.value).splitlines()]

    return faults
