import duckdb
import pytest

from tests.support.postgres import free_port


@pytest.fixture
def root(tmp_path, steward):
    (tmp_path / "t.csv").write_text("day;n\n01/02/2024;1\n")
    arguments = ["init", f"{tmp_path}/p", "--from", f"{tmp_path}/t.csv", "--dates", "day-first"]
    assert steward(*arguments, "--json").json["rows"] == {"t": 1}
    return tmp_path / "p"


def doctor(steward, root):
    done = steward("doctor", "--project", root, "--json")
    checks = done.json["checks"]
    problems = [check for check in checks if check["status"] in ("failed", "warning")]
    return done.status, {c["name"]: f"{c['detail']} {c['fix']}" for c in problems}


def test_a_new_project_is_healthy_until_its_warehouse_changes(steward, root):
    assert doctor(steward, root) == (0, {})
    with duckdb.connect(root / ".steward/warehouse.duckdb") as database:
        database.execute("ALTER TABLE t ADD COLUMN extra INT")
    detail = "1 table(s) differ from the catalog: t. Run `steward ingest`."
    assert doctor(steward, root) == (0, {"warehouse": detail})


def test_each_broken_part_is_named_and_no_secret_is(steward, root):
    closed = f"127.0.0.1:{free_port()}"
    (root / "steward.yaml").write_text(
        f"warehouse: {{url: 'postgresql://u:hunter2@{closed}/d'}}\n"
        f"model: {{name: m, base_url: 'http://{closed}/v1'}}"
    )
    (root / "policy.yaml").write_text("users: {a: {roles: [nobody]}}")
    (root / "catalog/own.yaml").write_text("tables: [")
    status, problems = doctor(steward, root)
    assert (status, list(problems)) == (1, ["catalog", "policy", "warehouse", "model"])
    assert "Connection refused" in problems["warehouse"]
    assert "hunter2" not in str(problems)


def test_a_broken_state_database(steward, root):
    (root / ".steward/state.db").write_text("not a database" * 100)
    status, problems = doctor(steward, root)
    assert (status, list(problems)) == (1, ["state"])


def test_an_unfinished_load_is_a_warning(steward, root):
    (root / ".steward/loading").mkdir()
    assert "was interrupted" in doctor(steward, root)[1]["load"]
    assert "was interrupted" in steward("sql", "SELECT 1", "--as", "admin", "--project", root).err


@pytest.mark.parametrize("command", [["doctor"], ["sql", "SELECT 1", "--as", "admin"]])
def test_a_tag_that_masks_nothing_is_a_warning(steward, root, command):
    cleared = root / "cleared.yaml"
    cleared.write_text((root / "policy.yaml").read_text() + "not_pii: [t.n]\n")
    assert steward("policy", "import", cleared, "--project", root).status == 0
    (root / "catalog/own.yaml").write_text("tables: {t: {columns: {n: {pii: other}}}}")
    done = steward(*command, "--project", root)
    assert "t.n is tagged as other" in done.out + done.err
