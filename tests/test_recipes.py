"""The manual's recipes, taken from its pages and run."""

import re
import shlex
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.support.databases import PostgreSQL
from tests.support.servers import make_certificate, require

DOCS = Path(__file__).parent.parent / "docs"


def recipes(page, pattern):
    return re.findall(pattern, (DOCS / page).read_text(), re.MULTILINE)


def test_backup_and_restore(blether):
    blether("import", blether.write("chat.log", "12:00 <ann> the ferry leaves at dusk\n"))
    [backup] = recipes("database.md", r"^blether (backup .*)")
    [restore] = recipes("database.md", r"^blether (restore .*)")
    blether(*shlex.split(backup))
    assert (blether.folder / "backups").stat().st_mode & 0o777 == 0o700
    for path in blether.folder.glob("brain.db*"):
        path.unlink()
    blether(*shlex.split(restore, comments=True))
    assert blether.stored() == ["the ferry leaves at dusk"]


@pytest.fixture
def postgresql_with_tls():
    """The URL of an empty database, and the server's certificate."""
    program = require("pg_ctl", *Path("/usr/lib/postgresql").glob("*/bin"))
    with tempfile.TemporaryDirectory() as folder:
        server, data = PostgreSQL(Path(program).parent, Path(folder)), Path(folder, "data")
        certificate, key = make_certificate(data, "server")
        key.chmod(0o600)
        shutil.chown(key, data.owner())
        with (data / "postgresql.conf").open("a") as settings:
            settings.write("ssl = on\n")
        server.start()
        yield server.new_database(), certificate
        server.stop()


def test_moving_to_postgresql_with_a_verified_certificate(blether, postgresql_with_tls):
    location, certificate = postgresql_with_tls
    [query] = set(recipes("database.md", r"postgresql://blether@db\.example\.org/blether([^\s']*)"))
    url = location + query.replace("/etc/blether/db-ca.pem", str(certificate))
    blether("import", blether.write("chat.log", "12:00 <ann> the ferry leaves at dusk\n"))
    blether("move", url)
    blether.configure(top={"database": url})
    assert blether.stored() == ["the ferry leaves at dusk"]
    blether.configure(top={"database": url.replace("127.0.0.1", "localhost")})
    assert "certificate" in blether.refusal("export")
