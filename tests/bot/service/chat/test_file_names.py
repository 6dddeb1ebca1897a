"""A downloaded file travels without its reply, so its name says if rows are missing."""

from steward.bot.service.chat.events import Action
from steward.bot.service.chat.files import make_file
from steward.bot.service.conversations import Conversations
from tests.support.projects import make_project

POLICY = "roles: {all: {grants: [{tables: [t]}]}}\nusers: {ana: {roles: [all]}}\n"


def test_a_file_that_the_row_cap_cut_says_so_in_its_name(tmp_path):
    rows = "CREATE TABLE t AS SELECT range AS n FROM range(10001)"
    with make_project(tmp_path, rows, policy=POLICY) as project:
        cut, whole = (
            Conversations(project).ask(f"SELECT n FROM t WHERE n >= {first}", "ana")
            for first in (0, 1)
        )

    assert make_file(cut, Action.CSV).name == f"steward-{cut.id}-first-10000-rows.csv"
    assert make_file(whole, Action.CSV).name == f"steward-{whole.id}.csv"
