"""One HiveServer2 session, set up so that a checked statement keeps its meaning."""

import math
from contextlib import suppress
from threading import Event
from typing import Any

from impala import dbapi
from impala._thrift_gen.TCLIService.ttypes import TGetInfoReq, TGetInfoType
from impala.error import Error
from thrift.Thrift import TException

from steward.core.settings.warehouse import WarehouseSettings
from steward.warehouse.dialects import bad_url, server_url, url_options
from steward.warehouse.errors import Failure, WarehouseError
from steward.warehouse.pool import CONNECT_SECONDS

ERRORS = (Error, TException, OSError)
AUTH_MECHANISMS = {"plain": "PLAIN", "ldap": "LDAP", "kerberos": "GSSAPI", "nosasl": "NOSASL"}
MAX_POLL_SECONDS = 0.25

# Substitution would expand ${env:NAME} inside a person's string literal, and a quoted regular
# expression would select columns that the guard never saw named.
HIVE = {
    "hive.variable.substitute": "false",
    "hive.support.quoted.identifiers": "column",
    "hive.resultset.use.unique.column.names": "false",
    "hive.local.time.zone": "UTC",
}
SPARK = {
    "spark.sql.variable.substitute": "false",
    "spark.sql.parser.quotedRegexColumnNames": "false",
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.caseSensitive": "false",
    "spark.sql.runSQLOnFiles": "false",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.datetime.java8API.enabled": "true",  # or times come in the server's own zone
    "spark.sql.thriftServer.interruptOnCancel": "true",
}


def login_arguments(settings: WarehouseSettings) -> dict[str, Any]:
    url = server_url(settings)
    options = url_options(settings, ("auth", "tls", "ca_cert", "kerberos_service"))
    auth, tls = options.get("auth", "plain").lower(), options.get("tls", "").lower()
    if not url.host:
        raise bad_url(settings, "has no host")
    if auth not in AUTH_MECHANISMS:
        raise bad_url(settings, f"has auth={auth}, not one of {', '.join(AUTH_MECHANISMS)}")
    if tls not in ("", "true", "false"):
        raise bad_url(settings, f"has tls={tls}, not true or false")
    return {
        "host": url.host,
        "port": url.port or 10000,
        "user": url.username or "steward",
        "password": url.password,
        "auth_mechanism": AUTH_MECHANISMS[auth],
        "kerberos_service_name": options.get("kerberos_service", "hive"),
        "use_ssl": tls == "true" or "ca_cert" in options,
        "verify_cert": True,
        "ca_cert": options.get("ca_cert"),
        # For each request. Hive compiles a statement before it answers, which can be slow.
        "timeout": settings.timeout_seconds + CONNECT_SECONDS,
        "retries": 1,
    }


class HiveSession:
    def __init__(self, login: dict[str, Any], dialect: str, timeout_seconds: float) -> None:
        self._connection = dbapi.connect(**login)
        try:
            self.cursor = self._connection.cursor(login["user"], close_finished_queries=False)
            # The server is asked too, because a hive:// URL may well point at Spark.
            self.is_spark = dialect == "spark" or "spark" in self._product().lower()
            self._configure(math.ceil(timeout_seconds))
        except BaseException:
            self.close()
            raise

    def run(self, statement: str, stop: Event) -> Any:
        """Wait for the statement, and return the cursor that holds its result."""
        self.cursor.execute_async(statement)
        pause = 0.01
        while self.cursor.is_executing():
            if stop.wait(pause):
                self.cursor.cancel_operation()
                raise WarehouseError(Failure.CANCELLED, "Stopped while it ran.")
            pause = min(pause * 1.2, MAX_POLL_SECONDS)
        # impyla would go on to fetch from a statement that the server has stopped.
        if (state := self.cursor.status()) not in ("FINISHED_STATE", "ERROR_STATE"):
            raise WarehouseError(Failure.CANCELLED, f"The server left the statement in {state}.")
        return self.cursor

    def tables(self, schema: str) -> list[tuple[Any, ...]]:
        """Rows as in JDBC's getTables. The name is a pattern, in which _ matches any letter."""
        return _drain(self.cursor.session.get_tables(schema))

    def columns(self, schema: str) -> list[tuple[Any, ...]]:
        """Rows as in JDBC's getColumns."""
        return _drain(self.cursor.session.get_table_schema(".*", schema))

    def schemas(self) -> list[str]:
        return [row[0] for row in _drain(self.cursor.session.get_databases())]

    def is_alive(self) -> bool:
        try:
            self._product()
        except ERRORS:
            return False
        return True

    def close(self) -> None:
        with suppress(*ERRORS, AttributeError):  # the session may never have opened
            self.cursor.close()
        with suppress(*ERRORS):
            self._connection.close()

    def _product(self) -> str:
        session = self.cursor.session
        request = TGetInfoReq(session.handle, TGetInfoType.CLI_DBMS_NAME)
        return str(session._rpc("GetInfo", request).infoValue.stringValue)

    def _configure(self, seconds: int) -> None:
        # Steward cancels on time itself; the server's limit covers a Steward that has died.
        limit = f"{seconds + CONNECT_SECONDS}s"
        if self.is_spark:
            settings = SPARK | {"spark.sql.thriftServer.queryTimeout": limit}
        else:
            settings = HIVE | {"hive.query.timeout.seconds": limit}
        for name, value in settings.items():
            self.cursor.execute(f"SET {name}={value}")


def _drain(operation: Any) -> list[tuple[Any, ...]]:
    rows: list[tuple[Any, ...]] = []
    try:
        while batch := operation.fetch():
            rows += batch
    finally:
        operation.close()
    return rows
