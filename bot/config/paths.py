"""Settings that name files. A relative one lies beside the config file, wherever the command is run."""

import os
import re
from pathlib import Path
from typing import Annotated, NamedTuple
from urllib.parse import quote, unquote

from pydantic import AfterValidator, ValidationInfo


class Origin(NamedTuple):
    """Where settings come from and what they are for. Models built without one keep their paths as given."""

    folder: Path
    offline: bool = False  # nothing will connect, so what only a connection needs may be absent

    def locate(self, path: str | Path) -> Path:
        if not str(path).isprintable():
            raise ValueError("a path cannot hold line breaks or other control characters")
        try:
            return self.folder / Path(path).expanduser()
        except RuntimeError:
            raise ValueError("the home folder that ~ stands for is not known") from None


def _file(path: Path, info: ValidationInfo) -> Path:
    origin: Origin | None = info.context
    if origin is None:
        return path
    path = origin.locate(path)
    if not origin.offline and not (os.access(path, os.R_OK) and path.is_file()):
        raise ValueError(f"there is no readable file at {path}")
    return path


def _own_file(path: Path, info: ValidationInfo) -> Path:
    origin: Origin | None = info.context
    return origin.locate(path) if origin else path


def _model(value: str, info: ValidationInfo) -> str:
    """A folder if there is one, or if it is written as a path. Anything else is a name on the model hub."""
    origin: Origin = info.context or Origin(Path())
    folder = origin.locate(value)
    if not folder.is_dir() and re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", value):
        return value
    if not origin.offline and not (value and folder.is_dir()):
        raise ValueError(f"must be a folder or a name such as OWNER/MODEL, and there is no folder {folder}")
    return str(folder)


def _database(value: str, info: ValidationInfo) -> str:
    origin: Origin | None = info.context
    if origin is None:
        return value
    if url := re.fullmatch(r"postgres(?:ql)?((?:\+\w+)?://.*)", value):
        return f"postgresql{url[1]}"
    if url := re.fullmatch(r"sqlite(?:\+pysqlite)?:///([^?]*)(\?.*)?", value):
        path = _sqlite_file(unquote(url[1]), origin)
        return f"sqlite:///{quote(path)}{url[2]}" if url[2] else path
    # A mistyped URL must not become a file named after its password.
    if re.search(r"://|^(postgres(ql)?|sqlite)[\w+]*(:|//)|password=", value):
        raise ValueError("must be a file's path, sqlite:///PATH or postgresql://USER:PASSWORD@HOST/NAME")
    return _sqlite_file(value, origin)


def _sqlite_file(path: str, origin: Origin) -> str:
    if path in ("", ":memory:"):
        raise ValueError("must name a file, such as brain.db")
    return str(origin.locate(path))


File = Annotated[Path, AfterValidator(_file)]
OwnFile = Annotated[Path, AfterValidator(_own_file)]  # a file that the bot writes
Model = Annotated[str, AfterValidator(_model)]
Database = Annotated[str, AfterValidator(_database)]
