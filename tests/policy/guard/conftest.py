import pytest

from tests.support.oracle import shop
from tests.support.oracle.world import World


def _shop(folder, dialect, server=None):
    with World(folder, shop.tables(dialect), server) as world:
        world.govern(shop.POLICY)
        yield world


@pytest.fixture(scope="session")
def duckdb_shop(tmp_path_factory):
    yield from _shop(tmp_path_factory.mktemp("duckdb_shop"), "duckdb")


@pytest.fixture(scope="session")
def postgres_shop(tmp_path_factory, postgres_server):
    yield from _shop(tmp_path_factory.mktemp("postgres_shop"), "postgres", postgres_server)


@pytest.fixture(params=["duckdb", "postgres"])
def world(request):
    return request.getfixturevalue(f"{request.param}_shop")
