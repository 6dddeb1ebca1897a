from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from steward.audit.log import AuditUnavailable
from steward.core.errors import ConfigError
from steward.policy import versions
from tests.support.policies import activate, open_store, publish


def granting(table):
    return f"roles: {{a: {{grants: [{{tables: [{table}]}}]}}}}\nusers: {{u: {{roles: [a]}}}}\n"


@pytest.fixture(params=["sqlite", "postgres"])
def two_stores(request, tmp_path):
    url = request.getfixturevalue("postgres_url") if request.param == "postgres" else None
    stores = open_store(tmp_path, url), open_store(tmp_path, url)
    publish(stores[0], tmp_path)
    yield stores
    for opened in stores:
        opened.state.dispose()


def test_a_change_reaches_the_next_query_everywhere(two_stores):
    writer, reader = two_stores
    activate(writer, granting("staff"))
    assert reader.access("u").sees_table("staff")

    assert activate(writer, granting("orders")) == activate(writer, granting("orders")) == 2

    access = reader.access("u")
    assert (access.policy_version, access.sees_table("staff")) == (2, False)
    assert [r.policy_version for r in reader.audit.records(kind="policy_change")] == [1, 2]


def test_simultaneous_imports_get_a_version_each(two_stores):
    with ThreadPoolExecutor(4) as pool:
        texts = [f"{granting('staff')}# {n}" for n in range(8)]
        numbers = list(pool.map(activate, two_stores * 4, texts))

    assert [two_stores[0].text(number) for number in numbers] == texts


def test_access_is_never_half_of_one_version_and_half_of_the_next(two_stores, monkeypatch):
    writer, reader = two_stores
    activate(writer, granting("orders"))
    read_entry = versions.read_entry

    def import_after_the_user_is_read(connection, key):
        if key[0] == "role":
            monkeypatch.undo()
            activate(writer, granting("staff").replace("roles: [a]", "roles: []"))
        return read_entry(connection, key)

    monkeypatch.setattr(versions, "read_entry", import_after_the_user_is_read)

    assert reader.access("u").roles == ()


def test_a_change_that_cannot_be_audited_does_not_happen(store):
    activate(store, granting("orders"))
    with store.state.begin() as connection:
        connection.execute(sa.text("DROP TABLE audit_records"))

    with pytest.raises(AuditUnavailable):
        activate(store, granting("staff"))

    assert not store.access("u").sees_table("staff")


def test_an_edit_is_imported_and_a_bad_one_leaves_the_last_good_policy(store, tmp_path):
    path = tmp_path / "policy.yaml"
    for table in ("staff", "staff", "order"):
        path.write_text(granting(f"{table}*"))  # the same size, within the same instant
        store.sync(path)
    for broken in ("", "roles: [", granting("nothing"), granting("nothing")):
        path.write_text(broken)
        with pytest.raises(ConfigError):
            store.sync(path)

    assert store.access("u").policy_version == 2 and store.access("u").sees_table("orders")


def test_a_file_does_not_undo_a_version_that_came_from_elsewhere(store, tmp_path):
    path = tmp_path / "policy.yaml"
    path.write_text(granting("staff"))
    store.sync(path)
    activate(store, granting("orders"))

    open_store(tmp_path).sync(path)
    path.write_text(granting("customers"))
    with pytest.raises(ConfigError, match="version 2 of the policy did not come from it"):
        store.sync(path)

    assert store.text() == granting("orders")
