"""The guard's steps in order: parse, check, resolve, rewrite."""

from collections.abc import Hashable
from threading import Lock

from cachetools import LRUCache
from sqlglot import exp
from sqlglot.errors import SqlglotError

from steward.catalog.documents import source_name
from steward.core.settings.guard import GuardSettings
from steward.policy.access import Access, Treatment
from steward.policy.documents.readers import document_of_rows
from steward.policy.guard.denial import Denial, too_complex, unknown_name
from steward.policy.guard.governed import Governed
from steward.policy.guard.notices import notices
from steward.policy.guard.resolve.findings import Findings
from steward.policy.guard.resolve.queries import resolve
from steward.policy.guard.resolve.tables import Tables
from steward.policy.guard.rewrite.masks import KEY_STAND_IN, hash_key
from steward.policy.guard.rewrite.small_groups import limit_groups
from steward.policy.guard.rewrite.statement import rewrite
from steward.policy.guard.syntax.functions import Functions
from steward.policy.guard.syntax.nodes import check_nodes
from steward.policy.guard.syntax.parsing import parse_query

CACHED_CHARACTERS = 5_000_000  # of executed SQL
CACHED_SUBJECTS = 200

_SURPRISES = (AssertionError, AttributeError, LookupError, TypeError, ValueError, SqlglotError)


class Guard:
    """Has no connection, clock or log: the same statement and access give the same result."""

    def __init__(self, settings: GuardSettings, dialect: str, mask_key: bytes) -> None:
        self.hash_key = hash_key(mask_key)
        self._max_length = settings.max_sql_length
        self._functions = Functions(dialect, settings.functions)
        self._statements: LRUCache[Hashable, Governed] = LRUCache(CACHED_CHARACTERS, _weight)
        self._subjects: LRUCache[Hashable, Tables] = LRUCache(CACHED_SUBJECTS)
        self._lock = Lock()

    def check(self, sql: str, access: Access, origin: str = "sql") -> Governed:
        """Raises `Denial`."""
        if len(sql) > self._max_length:
            raise too_complex(f"is longer than {self._max_length:,} characters")
        subject = (access.fingerprint, access.catalog)
        with self._lock:
            if known := self._statements.get((subject, origin, sql)):
                return known
            tables = self._subjects.get(subject) or self._subjects.setdefault(
                subject, Tables(access)
            )
        try:
            governed = self._govern(sql, tables, origin)
        except RecursionError:
            raise too_complex("is nested too deeply") from None
        except _SURPRISES as error:  # the parser accepts more shapes than any engine does
            raise Denial(
                "unsupported",
                "I cannot check this form of SQL. Write it more plainly.",
                f"The guard met a tree that it did not expect: {type(error).__name__}.",
            ) from error
        if _weight(governed) <= CACHED_CHARACTERS:
            with self._lock:
                self._statements[subject, origin, sql] = governed
        return governed

    def _govern(self, sql: str, tables: Tables, origin: str) -> Governed:
        parsed = parse_query(sql, tables.dialect)
        nodes = check_nodes(parsed.tree, self._functions)
        documents = _documents_read(parsed.tree, tables.access)
        found = Findings(tables, self._functions)
        result = resolve(parsed.tree, nodes, found)
        limit_groups(found, origin)
        statement = rewrite(parsed, nodes, found)

        copies = {reference.copy.table.name: reference.copy for reference in found.references}
        reads = dict.fromkeys([*copies, *documents], frozenset[str]())
        for reference in found.references:
            reads[reference.copy.table.name] |= reference.read
        masks = {
            f"{name}.{column}": cell.mask
            for name, copy in copies.items()
            for column, cell in copy.cells.items()
            if column in reads[name] and cell.mask is not Treatment.CLEAR
        }
        shown = statement.sql(KEY_STAND_IN)
        if tables.dialect in ("hive", "spark") and "${" in shown:
            raise Denial("unsupported", "The server would replace ${…} with a setting. Remove it.")
        return Governed(
            sql=sql,
            shown_sql=shown,
            runnable_sql=statement.sql(self.hash_key) if KEY_STAND_IN in shown else shown,
            reads=reads,
            row_filters={name: copy.conditions for name, copy in copies.items() if copy.conditions},
            masks=masks,
            notices=notices(found.references),
            reason="; ".join(tables.access.why(name) for name in copies) or "It reads no table.",
            scans=() if result.is_open else tuple(field.scan for field in result.fields),
            widest_scan=result.scan,
        )


def _documents_read(tree: exp.Expr, access: Access) -> list[str]:
    """Rows from a document keep its access list, wherever their SQL is stored or run again."""
    names = []
    for alias in tree.find_all(exp.TableAlias):
        if (document := document_of_rows(alias.name)) is not None:
            names.append(name := source_name(document))
            if document not in access.documents:
                reason = f"the access list of {name} does not admit them"
                raise unknown_name("table", alias.name, reason, {name: []})
    return names


def _weight(governed: Governed) -> int:
    return 1_000 + len(governed.sql) + len(governed.shown_sql)  # no entry is free
