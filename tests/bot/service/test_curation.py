"""Edits to definitions: tried out, saved, given as a patch, and overtaken by a file."""

import json
import shutil
import subprocess
from dataclasses import replace

import pytest

from steward.agent.tasks.answer import Question
from steward.audit.entry import Entry
from steward.bot.service.catalog import annotate
from steward.bot.service.curation import NeedsReview
from steward.bot.service.erasure.run import carry_out, plan_erasure
from steward.bot.service.erasure.target import Target
from steward.catalog.changes import roll_back
from steward.catalog.check import check
from steward.catalog.edits import Collision, Conflict
from steward.catalog.merge import ANNOTATIONS
from steward.catalog.overtaken import ended_by
from steward.core.errors import ConfigError, StewardError
from tests.support import clinic as support
from tests.support.clinic import CATALOG, curator

PAID = {"metrics": {"fees": {"filter": "state = 'paid'"}}}
VET = {"many": "visits.vet_id", "one": "vets.id"}
REFERRER = {"many": "visits.referrer_id", "one": "vets.id", "as": "referrer"}
TARIFF = {"many": "visits.branch_id", "one": "tariffs.branch_id"}
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not on PATH")


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    clinic = support.clinic(tmp_path_factory.mktemp("clinic"))
    with clinic.project:
        yield clinic, clinic.project.catalogs.current().version


@pytest.fixture
def clinic(shared):
    clinic, first = shared
    yield clinic
    for path in clinic.project.catalog_folder.glob("edits*"):
        path.unlink()
    rewrite(clinic.project, CATALOG)
    roll_back(clinic.project.catalogs, clinic.project.audit, Entry("", "admin"), first)


@pytest.fixture
def project(clinic):
    return clinic.project


@pytest.fixture
def ana(project):
    return curator(project, "ana")


def own_file(project):
    return next(
        p for p in project.catalog_folder.glob("*.yaml") if p.name[:5] not in ("gener", "edits")
    )


def rewrite(project, text):
    own_file(project).write_bytes(text.encode())
    return project.refresh()


def apply(project, patch):
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=project.root, check=True)
    return project.refresh()


def stored_edits(project):
    return project.catalogs.written(project.catalogs.current().version, ANNOTATIONS)


def test_a_trial_answers_by_the_edit_and_leaves_nothing_behind(clinic, project, ana):
    edit = {
        "metrics": {"fees": {"filter": "state = 'paid'", "synonyms": ["turnover"]}},
        "dimensions": {"town": {"values": {"York": ["Jorvik"]}}},
    }
    version = project.catalogs.current().version
    with ana.try_out(edit) as trial:
        answers = [
            trial.ask(Question(text, asker))
            for text, asker in [("turnover", "ana"), ("fees", "leeds"), ("fees in Jorvik", "ana")]
        ]
    assert [answer.evidence[0].rows[0][-1] for answer in answers] == [103, 100, 3]
    [query, *_] = project.audit.records(answer_id=answers[1].id, kind="query")
    assert (query.subject, query.details["run_as"]) == ("ana", "leeds")
    assert project.catalogs.current().version == version
    assert clinic.rows("fees") == [(123,)]
    assert clinic("turnover").status != "answered"


def test_a_trial_stops_when_the_catalog_moves_on(project, ana):
    with ana.try_out(PAID) as trial:
        annotate(project, Entry("", "ana"), "column", "vets.desk", {"description": "A desk."})
        with pytest.raises(StewardError, match="changed while"):
            trial.project.policies.access("ana")


def test_a_saved_edit_is_a_version_under_its_authors_name(clinic, project, ana):
    version = ana.save(PAID)
    assert clinic.rows("takings") == [(103,)]
    assert clinic.rows("fee per visit") == [(pytest.approx(103 / 3, abs=0.01),)]
    assert project.catalogs.history()[-1][::2] == (version, "ana")
    record = project.audit.records(kind="catalog_change")[-1]
    assert "paid" in record.note
    assert "paid" not in str(record.details)
    annotate(project, Entry("", "ana"), "metric", "fees", {"owner": "Partners"})
    assert clinic.rows("fees") == [(103,)]
    assert [
        each for each in check(project.catalogs, project.catalog_folder) if each.kind == "broken"
    ] == []


def test_entries_are_made_and_removed(clinic, ana):
    ana.save({"metrics": {"top_fee": {"table": "visits", "sql": "max(fee)"}}})
    assert clinic.rows("top fee") == [(100,)]
    ana.save({"metrics": {"top_fee": {"removed": True}, "fee_per_visit": {"removed": True}}})
    assert clinic.project.catalogs.current().metric("top_fee") is None
    assert clinic.project.catalogs.current().metric("fee_per_visit") is None


def test_a_join_stands_beside_those_of_the_files(project, ana):
    def joins():
        found = project.catalogs.current().table("visits").joins
        return {join.many_columns[0]: join.role for join in found if join.one == "vets"}

    ana.save({"joins": [REFERRER, {**TARIFF, "valid": ["starts", "ends"]}]})
    assert joins() == {"vet_id": None, "referrer_id": "referrer"}
    ana.save({"joins": [{**VET, "removed": True}]})
    assert joins() == {"referrer_id": "referrer"}


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"metrics": {"x": {"table": "visits", "sql": "sum(fees)"}}}, "Did you mean 'fee'"),
        ({"metrics": {"x": {"table": "visits", "sql": "fee"}}}, "must aggregate"),
        ({"metrics": {"x": {"synonyms": ["y"]}}}, "no metric 'x'"),
        ({"metrics": {"fees": {"removed": True}}}, "fee_per_visit rests on"),
        ({"metrics": {"fees": {"sqll": "1"}}}, "unknown key"),
        ({"tables": {"visits": {"default_filter": "nope = 1"}}}, "unknown column 'nope'"),
        ({"tables": {"visits": {"columns": {"nope": {"unit": "kg"}}}}}, "unknown column 'nope'"),
        ({"tables": {"nope": {"owner": "x"}}}, "unknown table"),
        ({"joins": [{"many": "visits.nope", "one": "vets.id"}]}, "unknown column"),
        ({"joins": [{"many": "visits.desk", "one": "vets.desk"}]}, "several rows for 1 of"),
        ({"joins": [{"many": "claims.refund", "one": "branches.id"}]}, "No row of claims"),
        ({"joins": [{**VET, "one_to_one": True, "many": "visits.branch_id"}]}, "visits has sev"),
        ({"joins": [{**TARIFF, "valid": ["starts", "lapses"]}]}, "valid at the same time"),
        ({"timezone": "Mars/Base"}, "unknown timezone"),
        ({"metrics": ["fees"]}, "metrics"),
    ],
)
def test_a_mistake_is_refused_and_saves_nothing(project, ana, edit, message):
    with pytest.raises(ConfigError, match=message):
        ana.save(edit)
    assert stored_edits(project) == []


@pytest.mark.parametrize(
    "edit",
    [
        {"metrics": {"visit_count": {"synonyms": ["Fee"]}}},
        {"metrics": {"fees": {"synonyms": ["Visit Counts"]}}},
        {"metrics": {"fees": {"synonyms": ["visitcount"]}}},
        {"metrics": {"Taking": {"table": "visits", "sql": "max(fee)"}}},
        {"metrics": {"fees": {"synonyms": ["towns"]}}},
        {"dimensions": {"town": {"synonyms": ["takings"]}}},
        {"dimensions": {"town": {"values": {"York": ["wages"]}}}},
        {"tables": {"claims": {"columns": {"refund": {"synonyms": ["FEES"]}}}}},
        {"tables": {"claims": {"synonyms": ["takings"]}}},
    ],
)
def test_a_word_that_means_something_else_is_refused(ana, edit):
    with pytest.raises(Collision, match="already means"):
        ana.save(edit)


def test_an_annotation_cannot_take_a_metrics_word(project):
    for kind, name in [("metric", "visit_count"), ("column", "claims.refund")]:
        with pytest.raises(Collision, match="the metric fees"):
            annotate(project, Entry("", "ana"), kind, name, {"synonyms": ["Fees"]})
    assert stored_edits(project) == []


def test_two_stewards_do_not_overwrite_each_other_unseen(clinic, project, ana):
    seen = project.catalogs.current().version
    curator(project, "front").save(PAID, seen)
    with pytest.raises(Conflict):
        ana.save({"metrics": {"fees": {"table": "visits", "sql": "avg(fee)"}}}, seen)
    ana.save({"metrics": {"fees": {"synonyms": ["turnover"]}}}, seen)
    assert clinic.rows("turnover") == [(103,)]


def test_a_file_that_later_changes_the_definition_ends_the_edit(clinic, project, ana):
    ana.save(PAID)
    assert rewrite(project, CATALOG.replace("[takings]", "[income]")) == []
    assert clinic.rows("income") == [(103,)]
    [warning] = rewrite(project, CATALOG.replace("sum(fee)", "sum(fee) * 2"))
    assert "changed metrics.fees" in warning
    assert ended_by(project.catalogs.history()[-1].note) == ["metrics.fees"]
    assert clinic.rows("fees") == [(246,)]


def test_a_file_saved_half_way_ends_no_edit(clinic, project, ana):
    ana.save({"tables": {"visits": {"mandatory_filter": "NOT is_trial AND fee > 5"}}, **PAID})
    assert "still applies" in " ".join(rewrite(project, CATALOG[: CATALOG.index("tables:")]))
    rewrite(project, CATALOG)
    assert clinic.rows("fees") == [(100,)]
    assert "mandatory_filter" in rewrite(project, CATALOG.replace("NOT is_trial", "fee < 9"))[0]
    assert clinic.rows("fees") == [(3,)]


EDITS = {
    "week_start": "sunday",
    "tables": {"claims": {"default_filter": "refund > 7"}, "visits": {"owner": "Desk: #1"}},
    "joins": [REFERRER],
    "metrics": {
        "fees": {"filter": "state = 'paid'", "synonyms": ["turnover"]},
        "fee_per_visit": {"removed": True},
        "top_fee": {"table": "visits", "sql": "max(fee)", "description": "a\nb: {c} # d"},
    },
    "dimensions": {"town": {"values": {"York": ["Jorvik"]}}},
}


def resolved(catalog):
    return (
        catalog.conventions,
        set(map(repr, (*catalog.metrics(), *catalog.dimensions()))),
        {
            table.name: (set(table.joins), table.model_dump(exclude={"joins"}))
            for table in catalog.tables()
        },
    )


@needs_git
@pytest.mark.parametrize("text", [CATALOG, "\ufeff" + CATALOG.replace("\n", "\r\n").rstrip()])
def test_a_patch_gives_the_catalog_that_was_tried_and_keeps_comments(clinic, project, ana, text):
    rewrite(project, text)
    with ana.try_out(EDITS) as trial:
        tried = resolved(trial.catalog)
    patch = ana.patch(EDITS)
    assert stored_edits(project) == []
    assert apply(project, patch) == []
    assert resolved(project.catalogs.current()) == tried
    assert clinic.rows("turnover") == [(103,)]
    for comment in ("own definitions.", "# where it took place", "# Agreed with", "# before tax"):
        assert comment in own_file(project).read_text()


@needs_git
def test_exported_edits_are_replaced_by_their_files(project, ana):
    ana.save(EDITS)
    annotate(project, Entry("", "ana"), "metric", "wages", {"synonyms": ["pay"], "owner": "HR"})
    saved = resolved(project.catalogs.current())
    assert apply(project, ana.export()) == []
    assert stored_edits(project) == []
    assert resolved(project.catalogs.current()) == saved


@needs_git
def test_a_patch_removes_a_join_that_ingest_found(project, ana):
    found = {"many": "claims.visit_id", "one": "visits.id"}
    scouted = project.catalog_folder / "generated.yaml"
    scouted.write_text(json.dumps({"joins": [found]}))
    ana.save({"joins": [{**found, "removed": True}, {**VET, "removed": True}]})
    assert apply(project, ana.export()) == []
    catalog = project.catalogs.current()
    assert [join.one for name in ("claims", "visits") for join in catalog.table(name).joins] == [
        "branches"
    ]
    assert stored_edits(project) == []
    scouted.unlink()


def test_a_join_that_a_filter_carries_along_is_removed_only_by_an_admin(project, ana):
    carrying = {"mandatory_filter": "surname <> 'Cole'", "filter_carries": True}
    curator(project, "admin").save({"tables": {"vets": carrying}})
    with pytest.raises(NeedsReview, match="mandatory filter"):
        ana.save({"joins": [{**VET, "removed": True}]})


def test_erasure_takes_an_edits_words_and_says_that_its_sql_stays(clinic, project, ana):
    fees = {"filter": "state <> 'Quill'", "description": "As Quill asked."}
    ana.save({"week_start": "sunday", "metrics": {"fees": fees}})
    ana.save({"dimensions": {"town": {"values": {"York": ["Quill", "Jorvik"]}}}})
    plan = plan_erasure(project, Target(text="Quill"))
    assert carry_out(project, plan, Entry("", "admin")) == []
    assert "stays in a definition" in " ".join(plan.notes)
    catalog = project.catalogs.current()
    assert (catalog.metric("fees").description, catalog.conventions.week_start) == ("", "sunday")
    assert catalog.dimension("town").values == {"York": ("Jorvik",)}
    assert clinic.rows("fees") == [(123,)]


def test_a_filter_whose_column_has_gone_refuses_its_figures(clinic, project, ana):
    ana.save({"tables": {"claims": {"default_filter": "refund > 7"}}})
    assert clinic.rows("number of claims") == [(1,)]
    store = project.catalogs
    schema = store.schema(store.current().version)
    cut = [replace(t, columns=t.columns[:2]) if t.name == "claims" else t for t in schema]
    [warning] = store.publish(project.catalog_folder, cut)
    status = clinic("number of claims").status
    store.publish(project.catalog_folder, schema)
    assert ("unknown column 'refund'" in warning, status) == (True, "refused")


def test_no_edit_makes_the_catalogs_today_tell_of_hidden_rows(project, ana):
    ana.save({"today": {"latest": "fees"}})
    with pytest.raises(ConfigError, match="do not see"):
        curator(project, "leeds").try_out({"metrics": {"fees": {"filter": "fee < 5"}}})


@pytest.mark.parametrize(
    "edit",
    [
        lambda name: {"metrics": {"x": {"table": "vets", "sql": f"max({name})"}}},
        lambda name: {"dimensions": {"x": {"sql": f"vets.{name}"}}},
        lambda name: {"dimensions": {"x": {"sql": name}}},
        lambda name: {"tables": {"vets": {"default_filter": f"{name} > 5"}}},
        lambda name: {"tables": {"vets": {"columns": {name: {"unit": "cents"}}}}},
        lambda name: {"joins": [{"many": "visits.fee", "one": f"vets.{name}"}]},
        lambda name: {"metrics": {"x": {"table": name, "sql": "count(*)"}}},
        lambda name: {"metrics": {"x": {"formula": f"{name} * 2"}}},
        lambda name: {"metrics": {name: {"synonyms": ["zz"]}}},
        lambda name: {"metrics": {name: {"removed": True}}},
    ],
)
def test_a_hidden_name_looks_unknown(project, edit):
    def refusal(name):
        with pytest.raises(ConfigError) as raised:
            curator(project, "front").try_out(edit(name))
        return str(raised.value).replace(name, "NAME").partition(" Did you mean")

    for hidden in ("secret_bonus", "payslips", "bonus_pool"):
        assert refusal(hidden)[0] == refusal(f"{hidden}z")[0]
        assert hidden not in "".join(refusal(f"{hidden}z"))


def test_a_steward_changes_nothing_that_they_do_not_see(project):
    front = curator(project, "front")
    with pytest.raises(ConfigError, match="do not see"):
        front.save({"metrics": {"bonus_pool": {"table": "visits", "sql": "count(*)"}}})
    with pytest.raises(ConfigError, match="do not see"):
        curator(project, "leeds").save({"joins": [{"many": "visits.id", "one": "branches.id"}]})
    with pytest.raises(ConfigError, match="no patch"):
        front.patch({"metrics": {"fee_per_visit": {"owner": "Desk"}}})  # above a hidden metric
    assert "bonus" not in front.patch(PAID)
    patch = front.patch({"metrics": {"top_fee": {"table": "visits", "sql": "max(fee)"}}})
    assert patch.startswith("--- /dev/null")


@pytest.mark.parametrize(
    "edit",
    [
        lambda word: {"metrics": {"fees": {"synonyms": [word]}}},
        lambda word: {"metrics": {f"{word}s": {"table": "visits", "sql": "max(fee)"}}},
        lambda word: {"dimensions": {"town": {"values": {"York": [word]}}}},
        lambda word: {"tables": {"visits": {"columns": {"fee": {"synonyms": [word]}}}}},
    ],
)
def test_a_restricted_steward_saves_no_new_word_whether_or_not_it_is_taken(clinic, project, edit):
    for word in ("bonus_pool", "bonus_puddle"):
        with pytest.raises(NeedsReview, match="sees all the data"):
            curator(project, "front").save(edit(word))
    assert stored_edits(project) == []
    assert clinic.rows("bonus pool") == [(2000,)]


def test_a_restricted_steward_removes_no_entry_whatever_it_holds(project, ana):
    def refusal():
        with pytest.raises(ConfigError, match="can remove") as raised:
            curator(project, "leeds").try_out({"dimensions": {"town": {"removed": True}}})
        return str(raised.value)

    before = refusal()
    ana.save({"dimensions": {"town": {"values": {"York": ["Jorvik"]}}}})
    assert refusal() == before


def test_a_join_that_is_gone_is_not_taken_for_double_counting(clinic, ana):
    assert "more than once" in clinic("bonus pool by state").text
    ana.save({"joins": [{**VET, "removed": True}]})
    for question in ("fees by surname", "bonus pool by state"):
        text = clinic(question).text
        assert "No join leads" in text and "more than once" not in text


def test_someone_who_sees_only_totals_cannot_try_out_a_metric_of_their_own(project):
    one_person = {"table": "payslips", "sql": "sum(CASE WHEN vet_id = 2 THEN gross END)"}
    with pytest.raises(ConfigError, match="do not see"):
        curator(project, "board").try_out({"metrics": {"x": one_person}})


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ({"tables": {"visits": {"mandatory_filter": ""}}}, "mandatory filter"),
        ({"tables": {"visits": {"mandatory_filter": "NOT is_trial OR fee > 0"}}}, "mandatory"),
        ({"metrics": {"top": {"table": "payslips", "sql": "max(gross)"}}}, "only in totals"),
        ({"metrics": {"part": {"of": "wages", "filter": "vet_id <> 2"}}}, "only in totals"),
        ({"metrics": {"x": {"formula": "fees + (SELECT 1 FROM payslips)"}}}, "only in totals"),
        ({"dimensions": {"rich": {"sql": "payslips.gross > 40"}}}, "only in totals"),
        ({"tables": {"payslips": {"default_filter": "vet_id <> 2"}}}, "only in totals"),
        ({"tables": {"visits": {"filter_carries": True}}}, "only in totals"),
        ({"joins": [{"many": "payslips.vet_id", "one": "vets.id"}]}, "only in totals"),
        ({"tables": {"visits": {"columns": {"state": {"role": "key"}}}}}, "scanned less"),
        (
            {"joins": [{"many": "visits.branch_id", "one": "branches.id", "removed": True}]},
            "row rule",
        ),
    ],
)
def test_what_could_open_data_takes_an_admin(project, ana, edit, reason):
    with pytest.raises(NeedsReview, match=reason):
        ana.save(edit)
    assert stored_edits(project) == []
    curator(project, "admin").save(edit)
    assert stored_edits(project)
