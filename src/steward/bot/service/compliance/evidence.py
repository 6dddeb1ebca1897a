"""The evidence pack: a zip file whose manifest is signed, so that a public key can check it."""

import hashlib
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import IO, Any, TextIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile
from zlib import error as ZlibError

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from steward.audit.chain import AuditKey
from steward.audit.checkpoint import sign_checkpoint
from steward.audit.entry import Entry
from steward.audit.export import csv_table, write_json_lines
from steward.audit.finder import searching
from steward.audit.rows import timestamp
from steward.bot.service.compliance.chain import previous_keys, verify_recorded
from steward.bot.service.compliance.past_access import Sight
from steward.bot.service.compliance.quarter import Quarter
from steward.bot.service.compliance.quarterly import Review
from steward.bot.service.compliance.reading import unusual
from steward.bot.service.project import Project
from steward.core.errors import ConfigError, StewardError

MANIFEST, SIGNATURE = "manifest.json", "manifest.sig"
LARGEST_MANIFEST = 100_000


def public_keys(project: Project) -> list[str]:
    """The current one first."""
    keys = (project.audit.key, *map(AuditKey, previous_keys(project)))
    return [_signer(key).public_key().public_bytes_raw().hex() for key in keys]


def write_pack(project: Project, quarter: Quarter, by: Entry, out: IO[bytes]) -> bool:
    """Whether the log verified. The pack says so either way."""
    report = verify_recorded(project, by)
    exporter = replace(by, kind="export", details={"of": "evidence", "quarter": str(quarter)})
    with ZipFile(out, "w", ZIP_DEFLATED) as pack:
        with searching(project.audit, exporter) as finder:
            review = Review(project, finder, quarter)
            pack.writestr("review.json", _json(review.summary()))
            last = quarter.last_moment.date()
            weeks = (quarter.start.date() + timedelta(weeks=n) for n in range(14))
            spans = ((day, min(day + timedelta(6), last)) for day in weeks if day <= last)
            flags = [flag for span in spans for flag in unusual(project, finder, *span)]
        past = review.past
        pack.writestr("policy.yaml", past.text)
        with _text(pack, "access.csv", "utf-8-sig") as file:
            rows = ((s.id, *sight) for s in past.subjects for sight in past.sights(s))
            file.writelines(csv_table(("subject", *Sight._fields), rows))
        with _text(pack, "flags.csv", "utf-8-sig") as file:
            cells = sorted((flag.day, flag.subject, flag.rule, flag.what) for flag in flags)
            file.writelines(csv_table(("day", "subject", "rule", "what"), cells))
        with _text(pack, "records.jsonl", "utf-8") as file:
            # An erasure cannot reach a pack, so it holds no personal text.
            records = project.audit.stream(replace(review.wanted, last_id=finder.last_id))
            bare = (
                replace(r, question="", proposed_sql="", executed_sql="", note="") for r in records
            )
            write_json_lines(bare, file)
        pack.writestr("chain.json", _json({"intact": report.intact, **asdict(report)}))
        pack.writestr("checkpoint.jsonl", f"{sign_checkpoint(project.audit).model_dump_json()}\n")
        manifest = _json(
            {
                "quarter": str(quarter),
                "made_at": timestamp(datetime.now(UTC)),
                "made_by": by.subject,
                "log_intact": report.intact,
                "public_key": public_keys(project)[0],
                "sha256": _digests(pack),
            }
        )
        pack.writestr(MANIFEST, manifest)
        pack.writestr(SIGNATURE, _signer(project.audit.key).sign(manifest))
    return report.intact


def check_pack(path: Path, trusted: list[str]) -> dict[str, Any]:
    """Its manifest, if a trusted key signed it and the files are exactly those that it lists."""
    keys = list(map(_public_key, trusted))
    try:
        with ZipFile(path) as pack:
            manifest, signature = (_start_of(pack, name) for name in (MANIFEST, SIGNATURE))
            if not any(_signed(key, signature, manifest) for key in keys):
                raise StewardError(
                    f"{path} does not verify: its manifest was edited, or another key signed it."
                )
            listed: dict[str, Any] = json.loads(manifest)
            expected, names = listed["sha256"], pack.namelist()
            odd = {name for name in names if names.count(name) > 1}
            odd |= {*expected, MANIFEST, SIGNATURE} ^ {*names}
            odd = odd or {name for name, found in _digests(pack).items() if found != expected[name]}
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}.") from error
    except (BadZipFile, KeyError, ZlibError, EOFError, RuntimeError) as error:
        raise StewardError(f"{path} is not an evidence pack, or it is damaged.") from error
    if odd:
        raise StewardError(f"{path} does not verify: {min(odd)!r} was changed, added or removed.")
    return listed


def _signer(key: AuditKey) -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(key.evidence_seed())


def _public_key(text: str) -> Ed25519PublicKey:
    try:
        return Ed25519PublicKey.from_public_bytes(bytes.fromhex(text))
    except ValueError as error:
        raise ConfigError("A public key is 64 hexadecimal digits.") from error


def _signed(key: Ed25519PublicKey, signature: bytes, data: bytes) -> bool:
    try:
        key.verify(signature, data)
    except InvalidSignature:
        return False
    return True


def _start_of(pack: ZipFile, name: str) -> bytes:
    with pack.open(name) as file:
        return file.read(LARGEST_MANIFEST)


def _digests(pack: ZipFile) -> dict[str, str]:
    found = {}
    for name in (name for name in pack.namelist() if name not in (MANIFEST, SIGNATURE)):
        with pack.open(name) as file:
            found[name] = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
    return found


@contextmanager
def _text(pack: ZipFile, name: str, encoding: str) -> Iterator[TextIO]:
    with io.TextIOWrapper(pack.open(name, "w", force_zip64=True), encoding, newline="") as file:
        yield file


def _json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=2).encode()
