"""Makes a new project folder."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import yaml
from pydantic import SecretStr

from steward.bot.service.ingest import Ingested, Progress, ingest, quiet
from steward.bot.service.project import Project
from steward.core.documents import dump_yaml
from steward.core.errors import ConfigError
from steward.core.settings import SETTINGS_FILE
from steward.core.settings.ingest import Source
from steward.core.settings.warehouse import WarehouseSettings
from steward.knowledge_ingest.files.spelling import Spelling
from steward.warehouse.dialects import dialect_of, duckdb_path, server_url

PASSWORD_FILE = ".steward/warehouse.password"
SETTINGS = """\
# Write secrets only as ${{ENV_NAME}}. `steward doctor` tests what is set here.
{warehouse}
# With no model, Steward answers the questions that it can match to the catalog.
# model: {{name: MODEL_NAME, base_url: "https://api.openai.com/v1"}}
"""
POLICY = """\
# Who may see what: no grant, no access. `steward policy check` validates this file.
roles:
  owner:
    grants: [{{tables: ["*"], pii: clear}}]
    download: true
{users}"""
AS_WRITTEN = Spelling()
_MADE = (SETTINGS_FILE, "policy.yaml", ".gitignore", ".steward", "catalog", "evals")


def is_url(source: str | Path) -> bool:
    return bool(re.match(r"\s*([\w+]+://|\$\{\w+\}$)", str(source)))


def init_project(
    root: Path,
    source: str | Path,
    admin: str | None = None,
    progress: Progress = quiet,
    spelling: Spelling = AS_WRITTEN,
) -> Ingested:
    """Keeps a catalog or policy that is already in the folder. A failure leaves nothing behind.

    If it is interrupted while it reads a warehouse, an ingest goes on from there.
    """
    if source == "":  # as from an unset variable; it would mean the current folder
        raise ConfigError("--from is empty. Name a data file, a folder or a warehouse URL.")
    if (root / SETTINGS_FILE).exists():
        raise ConfigError(
            f"{root} is already a Steward project. Add data with `steward ingest SOURCE`, "
            "or choose another folder."
        )
    warehouse, password = _warehouse(str(source)) if is_url(source) else ({}, None)
    with _undone_on_failure(root, can_resume=bool(warehouse)):
        (root / ".steward").mkdir(mode=0o700, exist_ok=True)
        if password:
            (root / PASSWORD_FILE).touch(mode=0o600)
            (root / PASSWORD_FILE).write_text(password, encoding="utf-8")
        for name, text in _first_files(warehouse, admin).items():
            if not (root / name).exists():
                (root / name).write_text(text, encoding="utf-8")
        (root / "evals").mkdir(exist_ok=True)
        _require_unused_state(root)
        files = Source(path=str(source), dates=spelling.dates, decimal=spelling.decimal)
        found = ingest(root, None if warehouse else files, progress)
        with Project(root) as project:
            project.policies.sync(project.policy_file)
    return found


def _require_unused_state(root: Path) -> None:
    with Project(root) as project:
        if not project.settings.embedded and project.catalogs.current().version:
            raise ConfigError(
                "The database in STEWARD_DATABASE_URL already holds a project, whose catalog and "
                "policy this would replace. Unset it, or name an empty database."
            )


def _first_files(warehouse: dict[str, Any], admin: str | None) -> dict[str, str]:
    warehouse = warehouse or {"url": WarehouseSettings().url.get_secret_value()}
    user = {"roles": ["owner"], "duties": ["admin", "steward"]}
    user |= {"aliases": [admin]} if admin and admin != "admin" else {}
    return {
        SETTINGS_FILE: SETTINGS.format(
            warehouse=yaml.safe_dump({"warehouse": warehouse}, sort_keys=False)
        ),
        "policy.yaml": POLICY.format(users=dump_yaml({"users": {"admin": user}})),
        ".gitignore": ".steward/\n",
    }


def _warehouse(text: str) -> tuple[dict[str, Any], str | None]:
    """The `warehouse` settings for a URL, and the password that was taken out of it."""
    if "${" in text:
        return {"url": text}, None
    settings = WarehouseSettings(url=SecretStr(text))
    if file := duckdb_path(settings, Path.cwd()):
        return {"url": f"duckdb:///{file}"}, None
    url = server_url(settings)
    written: dict[str, Any] = {}
    password = url.password or next(iter(url.normalized_query.get("password", ())), None)
    if password:
        written["password_file"] = PASSWORD_FILE
    if dialect_of(settings) == "snowflake" and (key := url.query.get("private_key_file")):
        written["snowflake"] = {"private_key_file": str(Path(str(key)).expanduser().absolute())}
    url = url._replace(password=None).difference_update_query(["password", "private_key_file"])
    return {"url": url.render_as_string(), **written}, password


@contextmanager
def _undone_on_failure(root: Path, *, can_resume: bool) -> Iterator[None]:
    new = [path for path in (*(root / name for name in _MADE), root) if not path.exists()]
    try:
        try:
            root.mkdir(parents=True, exist_ok=True)
            yield
        except OSError as error:
            raise ConfigError(
                f"Cannot write {error.filename}: {error.strerror}. Choose another folder."
            ) from None
    except BaseException as error:
        if can_resume and isinstance(error, KeyboardInterrupt):
            raise
        for path in new:
            with suppress(OSError):
                if path.is_dir():
                    shutil.rmtree(path)
                else:
                    path.unlink()
        raise
