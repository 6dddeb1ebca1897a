"""Any answer fits both platforms, and its files hold no formula."""

import csv
import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from steward.agent.tasks.answer import Answer, Evidence
from steward.bot.service.chat.commands import Command, parse_command
from steward.bot.service.chat.compose import compose
from steward.bot.service.chat.events import Action
from steward.bot.service.chat.files import make_file
from steward.bot.slack import blocks
from steward.bot.teams import cards
from tests.support.chat.loopback import Message
from tests.support.chat.slack_blocks import PINGS_OR_LINKS, read_blocks
from tests.support.chat.teams_cards import read_card

texts = st.builds(
    str.__mul__,
    st.sampled_from(["x", " ", "\n", "<!here> & ", "字", "😀", '"\\', "{{DATE("]),
    st.sampled_from([1, 70, 400, 5000]),
)


def evidence(rows, columns=("a",), sql="SELECT 1"):
    return Evidence(
        sql=sql, executed_sql="the policy", columns=columns, rows=rows, truncated=False, audit_id=1
    )


@st.composite
def answers(draw):
    width, height = draw(st.sampled_from([1, 9, 40])), draw(st.sampled_from([0, 1, 120]))
    cell = draw(texts | st.sampled_from([None, "", 1.5, [1]]))
    result = evidence([[cell] * width] * height, [draw(texts)] * width, draw(texts))
    return Answer(
        id="0" * 16,
        status="answered",
        text=draw(texts),
        evidence=[result] * draw(st.sampled_from([1, 9])),
        notices=[draw(texts)] * draw(st.sampled_from([0, 1, 60])),
        options=[draw(texts)] * draw(st.sampled_from([0, 2, 60])),
        steps=["step"],
    )


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(answers())
def test_any_answer_fits_both_platforms(answer):
    slack = blocks.message(compose(answer, blocks.LIMITS, True).reply)
    read_blocks(slack["blocks"], Message("slack"))
    assert not PINGS_OR_LINKS.search(slack["text"])

    teams = cards.card_message(compose(answer, cards.LIMITS, True).reply)
    card = teams["attachments"][0]["content"]
    assert list(read_card(card["body"], Message("teams"))) == []
    assert len(json.dumps(teams, ensure_ascii=False).encode("utf-16")) <= 100_000
    assert "{{DATE" not in json.dumps(card["body"][:3])
    assert "the policy" not in json.dumps([slack, teams])


def test_a_notice_is_never_dropped_in_silence():
    answer = Answer(id="1", status="answered", text="t", notices=["x" * 3000, "Rows are filtered."])

    composed = compose(answer, blocks.LIMITS, may_download=False)

    assert composed.reply.notices[-1].startswith("This reply is shortened")
    assert composed.rest == (Action.FULL_TEXT,)
    assert b"Rows are filtered." in make_file(answer, Action.FULL_TEXT).content


def test_files_keep_numbers_as_numbers_and_formulas_as_text():
    cells = ["=1+1", "@x", "-2", -2.5, 12345678901234567, "007", "São 字", {"k": [1]}]
    rows = [[cell] for cell in cells]
    answer = Answer(id="1", status="answered", text="t", evidence=[evidence(rows, ["=name"])])

    text = make_file(answer, Action.CSV).content.decode("utf-8-sig")
    book = io.BytesIO(make_file(answer, Action.XLSX).content)

    same = ["12345678901234567", "007", "São 字", '{"k": [1]}']
    in_csv = [cell for [cell] in csv.reader(io.StringIO(text))]
    assert in_csv == ["'=name", "'=1+1", "'@x", "'-2", "-2.5", *same]
    sheet = CalamineWorkbook.from_filelike(book).get_sheet_by_index(0).to_python()
    assert [cell for [cell] in sheet] == ["=name", "=1+1", "@x", "-2", -2.5, *same]
    assert b"<f>" not in zipfile.ZipFile(book).read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("", Command("help")),
        ("权限？", Command("access")),
        ("Forget #12", Command("forget", "12")),
        ("忘记全部", Command("forget", "all")),
        ("access by region", None),
        ("forget the filter", None),
    ],
)
def test_only_a_whole_message_is_a_command(text, command):
    assert parse_command(text) == command
