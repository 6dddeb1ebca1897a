"""Turns texts into unit vectors, with a local ONNX model or at the model's provider."""

import os
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from steward.catalog.words import has_han
from steward.core.errors import StewardError
from steward.core.settings import Settings

if TYPE_CHECKING:
    import numpy as np
    from fastembed import TextEmbedding

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"  # English only, and not on fastembed's own list
LONGEST_TEXT = 1_000
PROVIDER_SECONDS = 15


class NoEmbeddings(StewardError):
    """Search goes on with keywords."""


class Embedder:
    def __init__(self, settings: Settings, root: Path) -> None:
        self._settings, self._root = settings.search, root
        self.name = settings.search.model or DEFAULT_MODEL
        self._local: TextEmbedding | None = None
        self._loading = Lock()
        self._provider = None
        if settings.search.embeddings == "provider":
            from steward.core.model.endpoint import Endpoint

            changes = {"name": self.name, "timeout_seconds": PROVIDER_SECONDS}
            self._provider = Endpoint(settings.model.model_copy(update=changes))

    def reads(self, text: str) -> bool:
        return not (self.name == DEFAULT_MODEL and has_han(text))

    def embed(self, texts: Sequence[str], *, download: bool = False) -> "np.ndarray":
        import numpy as np

        texts = [text[:LONGEST_TEXT].strip() or "-" for text in texts]
        if self._provider:
            try:
                vectors = np.array(self._provider.embed(texts), np.float32)
            except (StewardError, ValueError) as error:
                raise NoEmbeddings(f"search.model gave no embeddings. {error}") from error
        else:
            vectors = np.array(list(self._model(download).embed(texts, batch_size=32)), np.float32)
        unit: np.ndarray = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
        return unit

    def _model(self, download: bool) -> "TextEmbedding":
        if find_spec("fastembed") is None:
            raise NoEmbeddings('Embeddings need an extra: pip install ".[embeddings]"')
        with self._loading:
            self._local = self._local or self._load(download)
            return self._local

    def _load(self, download: bool) -> "TextEmbedding":
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType

        if all(known["model"] != DEFAULT_MODEL for known in TextEmbedding.list_supported_models()):
            source, file = ModelSource(hf=DEFAULT_MODEL), "onnx/model_quantized.onnx"
            TextEmbedding.add_custom_model(DEFAULT_MODEL, PoolingType.MEAN, True, source, 384, file)
        folder = self._settings.model_folder
        # fastembed's own default is a temporary folder, which a restart empties.
        cache = os.environ.get("FASTEMBED_CACHE_PATH") or str(Path.home() / ".cache" / "fastembed")
        try:
            return TextEmbedding(
                self.name,
                cache_dir=cache,
                local_files_only=not download,
                specific_model_path=str(self._root / folder) if folder else None,
            )
        except Exception as error:  # the hub, the tokenizer and ONNX each raise their own
            raise NoEmbeddings(
                f"Cannot load the embedding model {self.name}: {error} "
                "`steward ingest` downloads it, or search.model_folder can name its files."
            ) from error
