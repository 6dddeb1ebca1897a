"""The inbox of unanswered questions, its fixes, and the late answers."""

import json
import re
import shutil
import subprocess
from datetime import UTC, date, datetime, timedelta

import pytest
import sqlalchemy as sa
import yaml
from typer.testing import CliRunner

from steward.audit.entry import Entry
from steward.bot.cli.main import app
from steward.bot.service import tables
from steward.bot.service.chat.late import send_owed
from steward.bot.service.conversations import Conversations
from steward.bot.service.expiry import expire
from steward.bot.service.project import Project
from steward.bot.service.unanswered import retrying
from steward.bot.service.unanswered.fixing import Fixer
from steward.bot.service.unanswered.inbox import Fix, Inbox, NotForThem
from steward.bot.service.unanswered.late import collect_at_terminal, deliver_in_console
from steward.bot.service.unanswered.retrying import retry_changed
from steward.core.errors import ConfigError
from steward.policy.file import Duty
from tests.support.chat.office import Office
from tests.support.chat.shop import make_shop
from tests.support.chat.slack import Slack
from tests.support.console import Console
from tests.support.model import call, run, scripted_model
from tests.support.projects import make_project
from tests.support.reviewing import MARKUP, text_of

TABLES = """
CREATE TABLE visits AS SELECT * FROM (VALUES
    (1, 'Leeds', 'dental',  101, 7, DATE '2025-04-10'),
    (2, 'Leeds', 'optical', 202, 8, DATE '2025-05-10'),
    (3, 'York',  'dental',  404, 9, DATE '2025-05-20'),
    (4, 'York',  'optical', 808, 5, DATE '2025-06-02')
) AS t(id, clinic, service, fee, minutes, seen_on);
CREATE TABLE settlements AS SELECT * FROM (VALUES (1, 9001), (2, 990)) AS t(id, sum_paid);
"""
CATALOG = """
tables:
  visits:
    key: [id]
    owner: Operations
    pitfalls: [Cancellations are not recorded., Disputed fees move to settlements.]
metrics:
  income: {table: visits, sql: sum(fee), time: seen_on}
  payouts: {table: settlements, sql: sum(sum_paid)}
dimensions:
  clinic: {sql: visits.clinic}
"""
POLICY = """
roles:
  all: {grants: [{tables: ["*"], pii: clear}]}
  local: {grants: [{tables: [visits], rows: "clinic IN :clinics"}]}
  masked: {grants: [{tables: [visits], columns: {service: last4}}, {tables: [settlements]}]}
users:
  ada: {roles: [all], duties: [steward]}
  bo: {roles: [all]}
  lee: {roles: [local], attributes: {clinics: [Leeds]}, duties: [steward]}
  yan: {roles: [local], attributes: {clinics: [York]}}
  max: {roles: [local], attributes: {clinics: [Leeds]}}
  mia: {roles: [masked], duties: [steward]}
  kim: {duties: [steward, admin]}
"""
JUNE = date(2025, 6, 15)


class Clinic:
    def __init__(self, project):
        self.project, self.conversations = project, Conversations(project)

    def ask(self, asker, *messages, thread=None, today=JUNE):
        thread = thread or messages[0]
        answers = [self.conversations.ask(m, asker, thread=thread, today=today) for m in messages]
        return answers[-1]

    def inbox(self, steward="ada"):
        return Inbox(self.conversations, Entry("", steward, "console"), is_operator=False)

    def groups(self, steward="ada"):
        return {group.word or group.why: group for group in self.inbox(steward).groups()}

    def fixer(self, word, steward="ada"):
        inbox = self.inbox(steward)
        return Fixer(inbox, inbox.group(word), [Duty.STEWARD])

    def late(self, asker):
        retry_changed(self.conversations)
        turns = collect_at_terminal(self.conversations, asker, "test")
        return [turn.answer for turn in turns]

    def figures(self, asker):
        return [answer.evidence[0].rows for answer in self.late(asker)]

    def rewrite(self, name, old, new):
        path = self.project.root / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def run(self, *arguments, status=0):
        result = CliRunner().invoke(app, [*arguments, "--project", str(self.project.root)])
        assert result.exit_code == status, result.output
        return result.stdout

    def kept(self):
        with self.project.state.connect() as connection:
            return connection.scalar(sa.select(sa.func.count()).select_from(tables.unanswered))


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    with make_project(tmp_path_factory.mktemp("inbox") / "clinic", TABLES, CATALOG, POLICY) as made:
        return made.root


@pytest.fixture
def clinic(template, tmp_path):
    with Project(shutil.copytree(template, tmp_path / "clinic")) as project:
        yield Clinic(project)


def test_a_fix_answers_each_waiting_asker_once_as_themselves_with_their_dates(clinic):
    for asker in ("lee", "yan", "yan"):
        clinic.ask(asker, "Takings last month")
    clinic.ask("bo", "takings last month", "income")
    for _ in range(4):
        clinic.ask("bo", "footfall by clinic")
    takings, footfall = clinic.groups().values()
    assert (takings.people, takings.waiting, footfall.people) == (3, 3, 1)
    assert (takings.fix, footfall.fix) == (Fix("synonym", "income"), Fix("metric"))

    tried = clinic.fixer("takings").try_out(takings.fix)
    assert {(each.outcome, each.detail) for each in tried} == {("answered", "income, in May 2025")}
    assert clinic.late("lee") == []
    assert clinic.fixer("takings").save(takings.fix).version

    [late] = clinic.late("lee")
    assert late.evidence[0].rows == ((202,),) and "2025-06-15" in late.notices[1]
    assert [clinic.figures(who) for who in ("yan", "bo", "lee")] == [[((404,),)], [], []]
    assert list(clinic.groups()) == ["footfall"]
    follow_up = clinic.ask("lee", "by service", thread="Takings last month")
    assert follow_up.evidence[0].rows == (("optical", 202),)


def test_the_late_answer_follows_a_file_edit_and_the_access_and_catalog_day_of_its_moments(clinic):
    clinic.rewrite("catalog/catalog.yaml", "tables:", "today: 2025-06-15\ntables:")
    clinic.ask("bo", "takings last month", today=None)
    clinic.rewrite("catalog/catalog.yaml", "2025-06-15", "2025-07-15")
    clinic.rewrite("catalog/catalog.yaml", "time: seen_on", "time: seen_on, synonyms: [takings]")
    assert retry_changed(clinic.conversations) == 1
    narrower = "bo: {roles: [local], attributes: {clinics: [York]}}"
    clinic.rewrite("policy.yaml", "bo: {roles: [all]}", narrower)
    assert clinic.figures("bo") == [((404,),)]


@pytest.mark.parametrize(
    ("messages", "meant"),
    [
        (["what was income for the north last month?", "income for York last month"], "York"),
        (["takings by clinic", "billings by clinic", "show me income by clinic"], "income"),
        (["takings by clinic", "takings means income"], "income"),
    ],
)
def test_a_question_settled_in_other_words_is_evidence(clinic, messages, meant):
    clinic.ask("bo", *messages)
    for group in clinic.groups().values():
        assert (group.waiting, group.fix.value or group.fix.means) == (0, meant)
    assert clinic.groups()


def test_another_question_settles_nothing_and_a_follow_up_keeps_what_it_followed(clinic):
    clinic.ask("bo", "income last month", "only eyes", "income by service last year")
    clinic.ask("lee", "income for eyes", "no")
    assert clinic.groups()["eyes"].waiting == 2
    assert clinic.fixer("eyes").save(Fix("value", "visits.service", "Optical")).version
    assert (clinic.figures("bo"), clinic.figures("lee")) == ([((202,),)], [((202,),)])


def test_a_new_metric_and_a_second_unknown_word(clinic):
    clinic.ask("bo", "workload by surgery")
    fix = Fix("metric", table="visits", sql="sum(minutes)")
    assert [each.outcome for each in clinic.fixer("workload").save(fix).tried] == ["partly"]
    assert (clinic.late("bo"), list(clinic.groups())) == ([], ["surgery"])
    assert clinic.fixer("surgery").save(Fix("synonym", "clinic", name="site")).version is None
    with pytest.raises(ConfigError, match="No row that you can see has 'Hull'"):
        clinic.fixer("surgery").save(Fix("value", "clinic", "Hull"))
    with pytest.raises(ConfigError, match="already means the metric income"):
        clinic.fixer("surgery").save(Fix("synonym", "clinic", name="income"))
    clinic.fixer("surgery").save(Fix("synonym", "clinic"))
    assert [sorted(rows) for rows in clinic.figures("bo")] == [[("Leeds", 15), ("York", 14)]]


def test_a_model_is_called_again_only_once_a_word_has_become_known(template, tmp_path):
    root = shutil.copytree(template, tmp_path / "clinic")
    with scripted_model() as model:
        (root / "steward.yaml").write_text(f"model: {{name: test, base_url: '{model.url}'}}")
        with Project(root) as project:
            clinic, model.replies = Clinic(project), [call("ask_user", question="Which?")]
            clinic.ask("lee", "roughly takings, give or take")
            clinic.rewrite("catalog/catalog.yaml", "Operations", "Finance")
            assert (clinic.late("lee"), len(model.requests)) == ([], 1)
            clinic.rewrite("catalog/catalog.yaml", "sum(fee)", "sum(fee), synonyms: [takings]")
            model.replies = [run({"kind": "query", "measures": [{"metric": "income"}]})] * 2
            assert clinic.figures("lee") == [((303,),)]


def test_a_command_is_never_carried_out_late(clinic):
    assert clinic.ask("bo", "send me takings every Monday").status == "clarify"
    clinic.ask("yan", "takings")
    clinic.fixer("takings").save(Fix("synonym", "income"))
    assert (clinic.late("bo"), clinic.groups()) == ([], {})
    with clinic.project.state.connect() as connection:
        assert connection.scalar(sa.text("SELECT count(*) FROM schedules")) == 0


def test_the_inbox_tells_a_restricted_steward_nothing_whatever_is_asked(clinic):
    lee = Console(clinic.project).client("lee")
    before = text_of(lee.get("/quality/inbox"), 403)
    for word in ("payouts", "payoutz"):
        clinic.ask("max", f"income for {word}")
        clinic.ask("lee", word)
        assert text_of(lee.get("/quality/inbox"), 403) == before
    assert clinic.groups()["payouts"].people == clinic.groups()["payoutz"].people == 2
    path = f"/quality/inbox/{clinic.groups()['payouts'].id}"
    assert lee.send_form(path, action="save", kind="synonym", means="income").status_code == 403
    for steward in ("lee", "mia", "kim"):
        with pytest.raises(NotForThem):
            clinic.inbox(steward)


def test_a_new_metric_counts_the_rows_that_its_table_does(clinic):
    clinic.rewrite("catalog/catalog.yaml", "key: [id]", "key: [id]\n    default_filter: fee < 800")
    for word in ("workload", "toil"):
        clinic.ask("bo", word)
    fix = ("--table", "visits", "--sql", "sum(minutes)")
    assert "fee < 800" in clinic.run("inbox", "fix", "workload", *fix)
    assert (
        clinic.figures("bo") == [clinic.ask("bo", "total minutes").evidence[0].rows] == [((24,),)]
    )
    clinic.run("inbox", "fix", "toil", *fix, "--filter", "fee > 300")
    assert clinic.figures("bo") == [((14,),)]


def test_new_data_has_only_the_newest_of_those_that_wait_for_a_value_asked_again(
    clinic, monkeypatch
):
    for text in ("income for Hull", "income for Bath", "footfall", "income by surgery"):
        clinic.ask("bo", text)
    tried, try_again = [], retrying.try_again

    def noted(analyst, row, turn, operator):
        tried.append(turn.question)
        return try_again(analyst, row, turn, operator)

    def tried_after(old, new):
        tried.clear()
        clinic.rewrite("catalog/catalog.yaml", old, new)
        for _ in range(2):
            retry_changed(clinic.conversations)
        return tried

    monkeypatch.setattr(retrying, "try_again", noted)
    monkeypatch.setattr(retrying, "MAX_RETRIED_FOR_DATA", 3)
    version = clinic.project.catalogs.current().version
    profiled = "key: [id]\n    usage: 7\n    columns: {fee: {max: 909}}"
    assert tried_after("key: [id]", profiled) == ["income for Bath"]
    assert clinic.project.catalogs.current().version > version
    assert len(tried_after("usage: 7", "usage: 7\n    synonyms: [appointments]")) == 4


def test_a_granted_request_brings_the_answer_and_the_admin_never_reads_the_question(clinic):
    clinic.ask("yan", "total payouts please")
    clinic.ask("newcomer", "income")
    assert [group.fix.kind for group in clinic.groups().values()] == ["access", "access"]
    assert clinic.fixer("payouts").request_access() == clinic.fixer("payouts").request_access()
    [request] = map(json.loads, clinic.run("requests", "list", "--json").splitlines())
    assert request["question"] == "ada asks on their behalf for access to payouts."
    clinic.rewrite("policy.yaml", "yan: {roles: [local]", "yan: {roles: [all]")
    clinic.rewrite("policy.yaml", "  bo:", "  newcomer:")
    assert (clinic.figures("yan"), clinic.figures("newcomer")) == ([((9991,),)], [((1515,),)])
    assert clinic.run("requests", "list") == "No open requests.\n"


def test_erasure_and_retention_reach_the_inbox_its_trials_and_the_late_answer(clinic):
    first = clinic.ask("bo", "takings last month")
    clinic.ask("yan", "footfall")
    clinic.fixer("takings").save(Fix("synonym", "income"))
    [late] = clinic.late("bo")
    clinic.run("audit", "erase", "--user", "ada", "--reason", "she left", "--yes")
    assert clinic.conversations.turns.get(first.id)  # a steward's trial of it is not her question
    clinic.run("audit", "erase", "--answer", first.id, "--reason", "asked for", "--yes")
    assert clinic.conversations.turns.get(late.id) is None and clinic.kept() == 1
    assert not any("takings" in record.question for record in clinic.project.audit.records())
    expire(clinic.project.state, clinic.project.settings, datetime.now(UTC) + timedelta(31))
    assert clinic.kept() == 0


def test_the_command_lists_as_json_and_gives_a_patch_under_git(clinic):
    clinic.ask("bo", "takings", "income")
    clinic.ask("lee", "takings")
    [group] = json.loads(clinic.run("inbox", "--json"))
    assert (group["word"], group["people"], group["waiting"]) == ("takings", 2, 1)
    assert group["fix"] == {"kind": "synonym", "means": "income"}
    (clinic.project.root / "steward.yaml").write_text("console: {managed: git}")
    patch = clinic.run("inbox", "fix", "takings")
    assert clinic.run("inbox", "answers", "--as", "lee") == ""
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=clinic.project.root, check=True)
    late = json.loads(clinic.run("inbox", "answers", "--as", "lee", "--json"))
    assert late["evidence"][0]["rows"] == [[303]]


def test_the_console_from_a_question_to_its_late_answer_and_a_reply(clinic):
    console, thread = Console(clinic.project), "/chat/0123456789ab"
    yan, ada = console.client("yan"), console.client("ada")
    yan.send_form(thread, text="takings")
    page = text_of(yan.send_form(thread, text=f"footfall {MARKUP}"))
    asked = re.findall(r'id="a(\w+)"', page)[-1]
    yan.send_form(f"{thread}/request", answer=asked, kind="question")
    assert "takings" in text_of(ada.get("/quality/inbox"))
    assert "takings" not in text_of(console.client("kim").get("/quality/inbox"), 403)
    path, fix = f"/quality/inbox/{clinic.groups()['takings'].id}", {"kind": "synonym"}
    assert console.client("kim").get(path).status_code == 403
    assert "no metric" in text_of(ada.send_form(path, action="try", means="x", **fix), 400)
    page = text_of(ada.send_form(path, action="try", means="income", **fix))
    assert "Save, and answer them" in page and "1,212" not in page
    ada.send_form(path, action="save", means="income", **fix)
    ada.send_form("/knowledge/queue/question/1", reply=f"Ask the front desk. {MARKUP}")
    for _ in range(2):
        retry_changed(clinic.conversations)
        deliver_in_console(clinic.conversations)
    page = text_of(yan.get(thread))
    assert page.count("Now I can.") == page.count("ada replied to your request: Ask the") == 1
    assert "1,212" in page
    clinic.run("audit", "erase", "--user", "ada", "--reason", "she left", "--yes")
    page = text_of(yan.get(thread))
    assert "front desk" not in page and "footfall" in page


def test_a_trace_shows_its_correction_and_a_declined_one_stays_findable(clinic):
    console, wrong = Console(clinic.project), clinic.ask("bo", "income")
    clinic.conversations.feedback(wrong.id, "bo", False, "it should not include York")
    ada, trace = console.client("ada"), f"/quality/trace?answer={wrong.id}"
    for page in (text_of(ada.get(trace)), clinic.run("quality", "trace", wrong.id)):
        assert "it should not include York" in page and "First wrong step" in page
        assert "definition" in page and "by bo" in page
    assert "York" not in text_of(console.client("lee").get(trace))
    ada.send_form("/knowledge/queue/memory/1", action="decline")
    declined = "/knowledge/queue?kind=declined"
    assert "York" in text_of(ada.get(declined))
    assert "York" not in text_of(ada.get("/knowledge/queue"))
    assert "York" not in text_of(console.client("lee").get(declined))


def test_search_finds_owners_and_only_the_pitfalls_that_the_searcher_may_be_told(clinic):
    assert "visits: owned by Operations" in clinic.ask("yan", "which table has Operations?").text
    assert "are not recorded" in clinic.ask("yan", "which table has cancellations?").text
    assert "visits: Disputed fees" in clinic.ask("bo", "which table has disputed?").text
    assert "visits" not in clinic.ask("yan", "which table has disputed?").text


def test_late_answers_and_replies_in_slack_keep_the_audience_rule(tmp_path):
    with Slack() as slack, Office(make_shop(tmp_path / "shop"), slack).open() as office:
        thread = office.mention(office.north, office.north_only, "takings")
        office.mention(office.analyst, office.north_only, "takings")
        office.mention(office.south, office.cleared, "footfall")
        office.press(office.south, office.public(office.cleared)[-1], "Ask the data team")
        path = office.folder / "catalog" / "catalog.yaml"
        catalog = yaml.safe_load(path.read_text())
        catalog["metrics"]["revenue"]["synonyms"].append("takings")
        path.write_text(yaml.safe_dump(catalog))
        Clinic(office.project).run("requests", "close", "1", "--reply", "We count no footfall.")
        for _ in range(2):
            send_owed(office.service.parts)
            office.settle()

        [late] = [each for each in office.public(office.north_only) if "Now I can" in each.text]
        assert late.thread == thread and "373" in late.text and "You asked: takings" in late.text
        [private] = [each for each in office.direct(office.analyst) if "Now I can" in each.text]
        assert "878" in private.text
        assert sum("We count no" in each.text for each in office.direct(office.south)) == 1
        public = office.public(office.north_only) + office.public(office.cleared)
        assert not any("878" in each.text or "We count no" in each.text for each in public)
    assert slack.violations == []
