"""Settings that name files. A relative path is resolved against the config file's folder, not the working directory."""

import os
import re
from pathlib import Path
from typing import Annotated, NamedTuple
from urllib.parse import quote, unquote

from pydantic import AfterValidator, ValidationInfo


class Origin(NamedTuple):
    """The pydantic validation context. Settings that are validated without an Origin keep their file paths as given."""

    folder: Path
    offline: bool = False  # the command will not connect, so passwords, certificates and models may be missing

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
    """Resolve `model` to a folder, unless it looks like a model hub name and no folder of that name exists."""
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
    # Reject a mistyped URL. Taken as a path, it would create a file with the password in its name.
    if re.search(r"://|^(postgres(ql)?|sqlite)[\w+]*(:|//)|password=", value):
        raise ValueError("must be a file's path, sqlite:///PATH or postgresql://USER:PASSWORD@HOST/NAME")
    return _sqlite_file(value, origin)


def _sqlite_file(path: str, origin: Origin) -> str:
    if path in ("", ":memory:"):
        raise ValueError("must name a file, such as brain.db")
    return str(origin.locate(path))


File = Annotated[Path, AfterValidator(_file)]
OwnFile = Annotated[Path, AfterValidator(_own_file)]  # a file or folder that the bot writes, so it need not exist yet
Model = Annotated[str, AfterValidator(_model)]
Database = Annotated[str, AfterValidator(_database)]
