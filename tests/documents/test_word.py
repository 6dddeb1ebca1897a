"""Word documents, to passages."""

import zipfile

import pytest

from steward.catalog.documents import Passage
from steward.core.errors import ConfigError
from steward.knowledge_ingest.documents import files, word
from steward.knowledge_ingest.documents.passages import passages_of

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, style="Normal", more=""):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{more}</w:pPr>{"".join(runs)}</w:p>'


def row(*texts, more=""):
    cells = "".join(f"<w:tc>{paragraph(run(text))}</w:tc>" for text in texts)
    return f"<w:tr><w:trPr>{more}</w:trPr>{cells}</w:tr>"


BULLET = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'
BODY = [
    paragraph(run("Terms"), style="Titel"),
    paragraph(run("Churn 1"), style="Verzeichnis1"),
    paragraph(run("Churn"), style="berschrift2"),
    paragraph(
        run("No stay for "),
        "<w:del><w:r><w:delText>300</w:delText></w:r></w:del>",
        f"<w:ins>{run('400')}</w:ins>",
        f"<w:moveFrom>{run('moved')}</w:moveFrom>",
        *(run("200", f"<w:{look}/>") for look in ("strike", "dstrike", "vanish")),
        run("100", '<w:rStyle w:val="Aside"/>'),
        run(" days &lt;b&gt;.", '<w:vanish w:val="0"/>'),
        '<w:r><w:commentReference w:id="0"/></w:r>',
    ),
    paragraph(run("Draft only"), style="Note"),
    paragraph(run("Guests"), more=BULLET),
    paragraph(run("Firms"), more=BULLET),
    f"<w:tbl>{row('Town', 'Goal')}{row('Faro', '9', more='<w:del/>')}{row('Porto', '5')}</w:tbl>",
]
STYLES = [
    ("paragraph", "Titel", "Title", ""),
    ("paragraph", "berschrift2", "heading 2", ""),
    ("paragraph", "Verzeichnis1", "toc 1", ""),
    ("paragraph", "Note", "Note", "<w:rPr><w:vanish/></w:rPr>"),
    ("character", "Aside", "Aside", "<w:rPr><w:vanish/></w:rPr>"),
]


def document(path, body, start=""):
    styles = "".join(
        f'<w:style w:type="{kind}" w:styleId="{key}"><w:name w:val="{name}"/>{look}</w:style>'
        for kind, key, name, look in STYLES
    )
    comment = f'<w:comment w:id="0">{paragraph(run("Surely 90?"))}</w:comment>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        write = archive.writestr
        write("word/document.xml", f"{start}<w:document {W}><w:body>{body}</w:body></w:document>")
        write("word/styles.xml", f"<w:styles {W}>{styles}</w:styles>")
        write("word/comments.xml", f"<w:comments {W}>{comment}</w:comments>")
        write("mammoth/style-map", "comment-reference => sup")
    return path


def read(path):
    content = files.offered_file(path, "").read()
    return content.title, passages_of(content.paragraphs, str)


def test_its_text_is_what_a_reader_sees_with_the_changes_accepted(tmp_path):
    text = "No stay for 400 days <b>.\nGuests\nFirms\nTown | Goal\nPorto | 5"
    assert read(document(tmp_path / "a.DOCX", "".join(BODY))) == ("Terms", [Passage(text, "Churn")])


def test_one_that_unpacks_to_too_much_is_refused(tmp_path):
    path = document(tmp_path / "a.docx", " " * word.MAX_UNPACKED_MEGABYTES * 10**6)
    with pytest.raises(ConfigError, match="unpacks to over"):
        read(path)


def test_one_that_cannot_be_read_says_so(tmp_path):
    (tmp_path / "old.docx").write_bytes(b"\xd0\xcf\x11\xe0")
    zipfile.ZipFile(tmp_path / "empty.docx", "w").close()
    document(tmp_path / "cut.docx", "<w:p>")
    document(tmp_path / "entity.docx", paragraph(run("&a;")), '<!DOCTYPE d [<!ENTITY a "b">]>')
    for path in tmp_path.iterdir():
        with pytest.raises(ConfigError, match=r"Save it again as \.docx"):
            read(path)
