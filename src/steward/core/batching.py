"""Lets threads that write at the same moment share one commit."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from threading import Lock
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Batcher(Generic[T, R]):
    """`write` gets the items that arrived during its last call, and returns a result for each."""

    def __init__(self, write: Callable[[list[T]], Sequence[R]]) -> None:
        self._write = write
        self._waiting: list[tuple[T, Future[R]]] = []
        self._changing = Lock()
        self._writing = Lock()

    def submit(self, item: T) -> R:
        """Return once the item is written, or raise what its batch raised."""
        written: Future[R] = Future()
        with self._changing:
            self._waiting.append((item, written))
            is_first = len(self._waiting) == 1
        if is_first:
            with self._writing:  # others join the batch while the previous one is written
                self._write_batch()
        return written.result()

    def _write_batch(self) -> None:
        with self._changing:
            batch, self._waiting = self._waiting, []
        try:
            results = self._write([item for item, _ in batch])
        except BaseException as error:  # Ctrl-C too, or the others would wait for ever
            for _, written in batch:
                written.set_exception(error)
        else:
            for (_, written), result in zip(batch, results, strict=True):
                written.set_result(result)
