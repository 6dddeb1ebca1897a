"""A model key goes only to the provider that it was given for."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import yaml

from steward.catalog.search.embedding import Embedder, NoEmbeddings
from steward.core.model import ModelClient, ModelUnavailable
from steward.core.model.endpoint import Endpoint
from steward.core.settings import load_settings
from steward.core.state import open_state

GREETING = [{"role": "user", "content": "Hello"}]
VENDOR, OTHER = "https://vendor.example/v1", "https://other.example/v1"
WRITTEN = {"api_key": "written"}


@pytest.fixture
def settings_of(tmp_path, monkeypatch):
    def load(model, base_url="", **sections):
        monkeypatch.setenv("OPENAI_API_KEY", "ambient")
        monkeypatch.setenv("OPENAI_BASE_URL", base_url)
        monkeypatch.delenv("STEWARD_EMBEDDINGS")
        written = {"model": {"name": "m", "retries": 0, **model}, **sections}
        (tmp_path / "steward.yaml").write_text(yaml.safe_dump(written))
        return load_settings(tmp_path)

    return load


@pytest.fixture
def refusing_server():
    """Its address, and the path and key of each request, which it answers with 401."""
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            received.append((self.path, *self.headers.get_all("Authorization")))
            self.send_error(401)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", received
        server.shutdown()


@pytest.mark.parametrize(
    ("model", "base_url", "key"),
    [
        ({}, "", "ambient"),
        ({}, OTHER, "ambient"),
        ({"provider": "openai"}, "", "ambient"),
        ({"base_url": "https://api.openai.com/v1"}, "", "ambient"),
        ({"base_url": VENDOR}, VENDOR, "ambient"),
        ({"base_url": VENDOR}, "", None),
        ({"base_url": VENDOR, "provider": "openai"}, "", None),
        ({"base_url": "https://notapi.openai.com/v1"}, "", None),
        ({"base_url": "http://api.openai.com/v1"}, "", None),
        ({"provider": "deepseek"}, "", None),
        (WRITTEN, "", "written"),
        (WRITTEN, OTHER, None),
        (WRITTEN, "https://api.openai.com/v1", "written"),
        ({"api_key": "ambient"}, OTHER, "ambient"),
        (WRITTEN | {"provider": "claude"}, "", "written"),
        (WRITTEN | {"provider": "claude"}, OTHER, "ambient"),
        (WRITTEN | {"provider": "azure"}, "https://ours.openai.azure.com/openai/v1", "written"),
        (WRITTEN | {"base_url": VENDOR}, "", "written"),
        (WRITTEN | {"base_url": VENDOR}, "https://vendor.example:443/v2", "written"),
        (WRITTEN | {"base_url": VENDOR}, OTHER, "ambient"),
        (WRITTEN | {"base_url": VENDOR}, "https://[broken", "ambient"),
    ],
)
def test_which_key_an_address_gets(settings_of, model, base_url, key):
    found = settings_of(model, base_url).model
    assert found.base_url == (base_url or model.get("base_url"))
    assert (found.api_key and found.api_key.get_secret_value()) == key


def test_chat_its_fallback_and_embeddings_each_send_their_own_key(
    settings_of, refusing_server, tmp_path, monkeypatch
):
    url, received = refusing_server
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer from a header")
    fallback = {"name": "second", "base_url": f"{url}/second", "retries": 0}
    model = WRITTEN | {"base_url": f"{url}/first", "fallback": fallback}
    settings = settings_of(model, search={"embeddings": "provider", "model": "vectors"})

    with pytest.raises(ModelUnavailable, match="no key that is known"):
        ModelClient(settings.model, open_state("sqlite://")).complete(GREETING, None)
    with pytest.raises(NoEmbeddings, match="Check its key"):
        Embedder(settings, tmp_path).embed(["revenue"])

    assert received == [
        ("/first/chat/completions", "Bearer written"),
        ("/second/chat/completions", "Bearer unused"),
        ("/first/embeddings", "Bearer written"),
    ]


def test_a_written_key_does_not_follow_the_address_elsewhere(
    refusing_server, tmp_path, monkeypatch
):
    url, received = refusing_server
    (tmp_path / "steward.yaml").write_text("model: {name: m, provider: claude, api_key: written}")
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    with pytest.raises(ModelUnavailable, match="no key that is known"):
        Endpoint(load_settings(tmp_path).model).complete(GREETING, None)
    assert received == [("/chat/completions", "Bearer unused")]
