"""Word documents, as they would read with every tracked change accepted."""

from io import BytesIO
from typing import IO
from xml.etree.ElementTree import Element, ParseError, fromstring, tostring
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

from steward.core.errors import ConfigError
from steward.knowledge_ingest.documents.markup import read_html
from steward.knowledge_ingest.documents.passages import Content

MAX_UNPACKED_MEGABYTES = 20  # of its XML, which is parsed whole, into many times as much memory

_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name^='toc '] => !
p[style-name='TOC Heading'] => !
"""


def read_word(data: bytes) -> Content:
    import mammoth

    try:
        page = mammoth.convert_to_html(
            _as_shown(_xml_parts(data)),
            style_map=_STYLES,
            include_embedded_style_map=False,
            convert_image=lambda _: [],
        )
    except (
        *(BadZipFile, ZlibError, EOFError, RuntimeError, OSError),  # of the archive
        *(ParseError, ExpatError, LookupError, ValueError, AttributeError, TypeError),
    ):
        raise ConfigError(
            "it is damaged, has a password or is not a Word document. Save it again as .docx."
        ) from None
    return read_html(page.value)


def _xml_parts(data: bytes) -> dict[str, bytes]:
    """Unpacks them within the limit, whatever sizes the archive claims. Pictures stay packed."""
    parts, room = {}, MAX_UNPACKED_MEGABYTES * 10**6
    with ZipFile(BytesIO(data)) as archive:
        for name in (name for name in archive.namelist() if name.endswith((".xml", ".rels"))):
            with archive.open(name) as part:
                parts[name] = part.read(room + 1)
            if (room := room - len(parts[name])) < 0:
                raise ConfigError(f"it unpacks to over {MAX_UNPACKED_MEGABYTES} MB. Split it.")
            if b"<!DOCTYPE" in parts[name].replace(b"\0", b""):
                raise ValueError("Word declares no entities, which could grow past the limit")
    return parts


def _as_shown(parts: dict[str, bytes]) -> IO[bytes]:
    """Returns the document without hidden and doubly struck text, which the library would keep."""
    styles = fromstring(parts.get("word/styles.xml", b"<styles/>")).iterfind("{*}style")
    unread = {_attribute(style, "styleId") for style in styles if _is_unread(style, set())}
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, xml in parts.items():
            if name.startswith("word/") and name.endswith(".xml"):
                root = fromstring(xml)
                blocks = (*root.iterfind(".//{*}p"), *root.iterfind(".//{*}r"))
                for block in (block for block in blocks if _is_unread(block, unread)):
                    block.clear()
                xml = tostring(root)
            archive.writestr(name, xml)
    return packed


def _is_unread(element: Element, unread_styles: set[str]) -> bool:
    """Whether a run, a paragraph or a style is hidden or struck out."""
    for look in (*element.iterfind("{*}rPr/*"), *element.iterfind("{*}pPr/{*}pStyle")):
        kind, value = look.tag.rpartition("}")[2], _attribute(look, "val")
        if kind in ("vanish", "strike", "dstrike") and value not in ("0", "false", "off"):
            return True
        if kind in ("rStyle", "pStyle") and value in unread_styles:
            return True
    return False


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")
