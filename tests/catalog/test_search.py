"""Finding tables. The provider here is a stand-in, so it proves plumbing, not quality."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from steward.bot.service.project import Project
from steward.catalog.search import Item, Scope, Search
from steward.catalog.search.embedding import Embedder, NoEmbeddings
from steward.catalog.search.table_items import TableSource
from steward.catalog.search.text import keywords
from steward.catalog.view import CatalogView
from steward.core.settings import Settings
from steward.core.state import open_state
from tests.support import estate


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    with estate.build(tmp_path_factory.mktemp("estate")) as built:
        yield built


def finder(project, asker="admin", search=None):
    access = project.policies.access(asker)
    return CatalogView(access.catalog, access, search or project.search).finder


class Shelf:
    name = "shelf"

    def __init__(self, **texts):
        self.texts = {f"filler{n}": f"filler number {n}" for n in range(120)} | texts
        self.read = []

    def stamp(self):
        return str(hash(tuple(self.texts)))

    def keys(self):
        return list(self.texts)

    def items(self, keys):
        self.read += keys
        return [Item(key, key, "", self.texts[key]) for key in keys if key in self.texts]


def found(search, shelf, query, scope=None):
    return [hit.item.key for hit in search.find(shelf, query, scope or Scope(), 3)]


@pytest.fixture
def provider():
    """It knows that a car is a vehicle, and nothing else."""
    sent = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
            sent.extend(texts)
            vectors = ([1, 0] if "car" in text or "vehicle" in text else [0, 1] for text in texts)
            data = [{"index": n, "embedding": vector} for n, vector in enumerate(vectors)]
            self.send_response(500 if "outage" in texts[0] else 200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"data": data}).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        model = {"base_url": f"http://127.0.0.1:{server.server_port}/v1", "retries": 0}
        yield Settings(model=model, search={"embeddings": "provider", "model": "m"}), sent
        server.shutdown()


@pytest.mark.parametrize(
    "name", ["RefundAmounts", "REFUND_AMOUNT", "refunded amount", "Réfund-amount"]
)
def test_spellings_of_a_name_give_the_same_keywords(name):
    assert keywords(name) == ["refund", "amount"]


def test_the_tables_to_join_come_with_those_that_are_named(project):
    needed = finder(project).needed("which flavours do buyers like", 5)
    assert {"shop.goods", "shop.order_goods", "shop.orders", "shop.buyers"} <= set(needed)


@pytest.mark.parametrize(
    ("question", "table"),
    [
        ("refund amount", "shop.credit_notes"),  # before its unused, distrusted twin
        ("上个月的退款是多少", "shop.发票"),
        ("how much liquorice", "shop.goods"),
        ("part 217", "misc.log_217"),
    ],
)
def test_the_best_table_is_first(project, question, table):
    assert finder(project).needed(question, 3)[0] == table


def test_hidden_tables_take_no_place_in_the_ranking(project):
    assert finder(project, "small").needed("name amount region", 3) == ["misc.log_7"]
    needed = finder(project, "denied").needed("zqrefunds zqreason, or part 12 of a log", 10)
    assert len(needed) == 10
    assert not {"vault.zqrefunds", "misc.log_12"} & set(needed)


@pytest.mark.parametrize("word", ["zqscore", "Zqsouth", "zqreason"])
def test_a_hidden_column_or_value_leads_nowhere(project, word):
    assert finder(project).needed(word, 5)
    assert finder(project, "clerk").needed(word, 5) == []


def test_a_sentence_that_is_kept_back_makes_no_match(project):
    assert "shop.orders" in [match.table.name for match in finder(project).matching("vault", 5)]
    assert finder(project, "clerk").matching("vault", 5) == []


def test_a_new_catalog_version_is_searched_at_once(project, tmp_path):
    finder(project).needed("warm", 1)
    with Project(shutil.copytree(project.root, tmp_path / "copy")) as copy:
        (copy.catalog_folder / "more.yaml").write_text("tables: {misc.log_9: {purpose: Walruses}}")
        copy.refresh()
        assert finder(copy).needed("walrus", 3) == ["misc.log_9"]
        (copy.catalog_folder / "more.yaml").unlink()
        copy.refresh()
        assert finder(copy).needed("walrus", 3) == []
        assert copy.search.prepare(TableSource(copy.state, copy.catalogs.current())).items == 338


def test_only_what_changed_is_indexed_and_a_torn_cache_is_rebuilt(project, tmp_path):
    shelf = Shelf(old="an otter")
    assert found(Search(project.state, Settings(), tmp_path), shelf, "otters") == ["old"]
    shelf = Shelf(new="another otter")
    assert found(Search(project.state, Settings(), tmp_path), shelf, "otters") == ["new"]
    assert set(shelf.read) == {"new"}
    for name in ("rows.npz", "meta.json"):
        next(tmp_path.rglob(name)).write_bytes(b"torn")
        assert found(Search(project.state, Settings(), tmp_path), shelf, "otters") == ["new"]


def test_a_scope_takes_any_character_as_text(project, tmp_path):
    shelf = Shelf(**{"a(b[+ 甲.x": "otter", "a(b[+ 乙.x": "otter"})
    scope = Scope(frozenset(["filler*", "A(b[+ 甲.*"]))
    assert found(Search(project.state, Settings(), tmp_path), shelf, "otter", scope) == [
        "a(b[+ 甲.x"
    ]


def test_workers_with_no_folder_share_vectors_over_postgres(postgres_url, provider, tmp_path):
    settings, sent = provider
    state, shelf = open_state(postgres_url), Shelf(auto="a red car")
    assert Search(state, settings, tmp_path).prepare(shelf) == (121, 121, "")
    shelf.texts["boat"] = "a boat"
    assert Search(state, settings, tmp_path).prepare(shelf) == (122, 1, "")
    (unwritable := tmp_path / "file").touch()
    worker = Search(state, settings, unwritable)
    sent.clear()
    shelf.read.clear()
    assert found(worker, shelf, "vehicle")[0] == "auto"
    assert sent == ["vehicle"]
    assert len(shelf.read) < 60
    assert found(worker, shelf, "outage on a boat") == ["boat"]
    assert not worker.begin(shelf, "car", Scope()).is_semantic
    state.dispose()


def test_a_question_never_downloads_a_model(tmp_path, monkeypatch):
    pytest.importorskip("fastembed")
    monkeypatch.setenv("FASTEMBED_CACHE_PATH", str(tmp_path))
    with pytest.raises(NoEmbeddings, match="`steward ingest` downloads it"):
        Embedder(Settings(), tmp_path).embed(["a question"])
    assert not list(tmp_path.rglob("*.onnx"))


def test_the_local_model_finds_a_synonym(project, tmp_path):
    settings = Settings(search={"embeddings": "local"})
    try:
        Embedder(settings, tmp_path).embed(["ready?"])
    except NoEmbeddings:
        pytest.skip("the embedding model has not been downloaded")
    search, shelf = Search(project.state, settings, tmp_path), Shelf(pay="staff salaries")
    assert found(search, shelf, "employee wages") == []
    search.prepare(shelf)
    assert found(search, shelf, "employee wages")[0] == "pay"
    assert not search.begin(shelf, "员工工资", Scope()).is_semantic
