"""Reads a file, on disk or in a ZIP archive, within a size limit."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from io import BytesIO, TextIOWrapper
from pathlib import Path

from steward.core.errors import ConfigError
from steward.knowledge_ingest.documents.markup import read_html, read_markdown, read_plain
from steward.knowledge_ingest.documents.passages import Content, Offered
from steward.knowledge_ingest.documents.pdf import read_pdf
from steward.knowledge_ingest.documents.word import read_word

MAX_MEGABYTES = 50
MAX_ARCHIVED_FILES = 200_000
READERS = {
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".txt": read_plain,
    ".html": read_html,
    ".htm": read_html,
}
BINARY_READERS = {".pdf": read_pdf, ".docx": read_word}
SUFFIXES = (*READERS, *BINARY_READERS)

File = Path | zipfile.Path


def offered_file(file: File, origin: str) -> Offered:
    return Offered(origin, lambda: sha256(read_bytes(file)).hexdigest(), partial(_content, file))


def archived_files(archive: zipfile.ZipFile) -> list[str]:
    if len(names := archive.namelist()) > MAX_ARCHIVED_FILES:
        raise ConfigError(f"it holds over {MAX_ARCHIVED_FILES:,} files. Split it.")
    return [
        name
        for name in names
        if name.lower().endswith(SUFFIXES)
        if not any(part.startswith((".", "~$", "__MACOSX")) for part in name.split("/"))
    ]


def read_bytes(file: File) -> bytes:
    limit = MAX_MEGABYTES * 10**6
    with file_errors(), file.open("rb") as opened:
        data = opened.read(limit + 1)
    if len(data) > limit:
        raise ConfigError(f"it is larger than {MAX_MEGABYTES} MB. Split it.")
    return data


def read_text(file: File) -> str:
    try:
        return TextIOWrapper(BytesIO(read_bytes(file)), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise ConfigError("it is not UTF-8. Save it as UTF-8.") from None


@contextmanager
def file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ConfigError(f"{error.strerror or error}. Check the path.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise ConfigError("the archive is damaged or has a password. Unpack it first.") from None


def _content(file: File) -> Content:
    suffix = file.suffix.lower()
    if suffix in READERS:
        content = READERS[suffix](read_text(file))
    elif suffix in BINARY_READERS:
        content = BINARY_READERS[suffix](read_bytes(file))
    else:
        raise ConfigError(f"a document's name ends in {', '.join(SUFFIXES)} or .zip.")
    return content._replace(title=content.title.strip() or file.name)
