import pytest

from steward.core.errors import ConfigError
from tests.support.company import POLICY

EVERY_KIND = (
    POLICY.replace(
        "      - tables: [deals]\n  regional",
        "      - {tables: [customers], columns: [tier]}\n  regional",
    )
    + """\
  dated:
    grants:
      - {tables: [staff], columns: {team: year}}
      - {tables: ["pay*"], rows: "cycle = 'weekly'"}
not_pii: [customers.name]
"""
)
LEAVER = "  leaver: {roles: [analyst]}\n"


@pytest.mark.parametrize(
    "sql",
    [
        "ALTER TABLE staff RENAME salary TO pay",
        "DROP TABLE payroll",
        "ALTER TABLE customers DROP name",
        "ALTER TABLE customers DROP tier",
        "ALTER TABLE deals RENAME region TO area",
        "ALTER TABLE staff ALTER team TYPE INT USING id",
        "CREATE TABLE payments AS SELECT 1 AS n",
    ],
)
def test_a_leaver_can_be_removed_whatever_has_gone_stale(company, steward, sql):
    company.import_policy(EVERY_KIND)
    company.alter(sql)
    assert company.read("leaver", "staff") is not None

    company.save_policy(EVERY_KIND.replace(LEAVER, ""))

    assert company.read("leaver", "staff") is None
    checked = steward("policy", "check")
    assert checked.status == 0 and "It fitted the warehouse once" in checked.out
    assert steward("policy", "rollback").status == 0


@pytest.mark.parametrize(
    ("right", "typo"),
    [("salary: hidden", "salry: hidden"), ("[payroll]", "[payrol]"), ("region IN", "regin IN")],
)
def test_a_new_typo_is_still_an_error(company, right, typo):
    company.alter("ALTER TABLE staff DROP salary; DROP TABLE payroll; ALTER TABLE deals DROP title")
    with pytest.raises(ConfigError, match="unknown"):
        company.import_policy(POLICY.replace(right, typo))


def test_clearing_stale_names_leaves_every_other_rule(company, steward):
    company.import_policy(EVERY_KIND)
    company.alter("ALTER TABLE customers DROP tier; ALTER TABLE customers DROP name")
    steward("policy", "decide", "--clear-stale")

    text = company.project.policies.text()
    assert "tier" not in text and "not_pii" not in text
    assert list(company.read("ana", "customers")) == ["id"]
    assert company.read("ana", "payroll") is None and "salary" not in company.read("ana", "staff")


def test_a_broken_catalog_file_does_not_stop_an_import(company, steward):
    (company.root / "catalog" / "own.yaml").write_text("tables: [")
    (company.root / "next.yaml").write_text(POLICY.replace(LEAVER, ""))
    assert steward("policy", "import", "next.yaml").status == 0
    assert company.read("leaver", "staff") is None


def test_a_table_that_comes_under_an_idle_pattern_blocks_no_change(company, steward):
    policy = POLICY.replace('["*_copy", "*_2026"]', '["*_copy"]\n        rows: region IN :regions')
    company.import_policy(policy)
    company.alter("CREATE TABLE rooms_copy AS SELECT 1 AS floor")

    company.save_policy(policy.replace(LEAVER, ""))

    assert company.read("leaver", "staff") is None
    assert "on rooms_copy: unknown column 'region'" in steward("policy", "check").out
    company.import_policy(POLICY)
    assert steward("policy", "rollback").status == 0
    with pytest.raises(ConfigError, match="regin"):
        company.import_policy(policy.replace("region IN", "regin IN", 1))
