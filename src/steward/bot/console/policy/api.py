"""The policy as JSON, so that it can live in git."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import AfterValidator, BaseModel, Field

from steward.bot.console.gates import PolicyReadToken, PolicyWriteToken
from steward.bot.console.policy import saving
from steward.bot.console.policy.effects import effects_of, warnings_of
from steward.bot.console.policy.saving import DRAFT, LONGEST_REASON
from steward.policy.admin.preview import Change
from steward.policy.file import parse_policy

router = APIRouter(prefix="/api/v1/policy", tags=["policy"])


def _as_read_from_a_file(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


class Draft(BaseModel, extra="forbid"):
    text: Annotated[
        str, Field(min_length=1, description="YAML"), AfterValidator(_as_read_from_a_file)
    ]


class Replacement(Draft):
    base_version: int = Field(description="The version that it replaces.")
    reason: str = Field(default="", max_length=LONGEST_REASON, pattern=r"^[^\x00]*$")


class Policy(BaseModel):
    version: int
    text: str


class Checked(BaseModel):
    valid: bool = True
    warnings: list[str]


class Preview(BaseModel):
    base_version: int
    diff: list[str]
    changes: list[Change]
    unlisted: list[str] = Field(description="Those whose changes were too many to list in full.")
    warnings: list[str]


class Saved(BaseModel):
    version: int = Field(description="The active one.")
    proposal: int | None = Field(description="Set if the change waits for a second admin.")
    warnings: list[str]


class Version(BaseModel):
    version: int
    created_at: datetime
    author: str
    reason: str
    source: str


@router.get("")
def get_policy(visit: PolicyReadToken, version: int | None = None) -> Policy:
    """The active version, or an earlier one. Scope: policy:read."""
    version = visit.project.policies.head().version if version is None else version
    return Policy(version=version, text=visit.project.policies.text(version))


@router.put("", responses={202: {"model": Saved, "description": "It waits for a second admin."}})
def put_policy(visit: PolicyWriteToken, sent: Replacement, response: Response) -> Saved:
    """Activate a text. Answers 409 unless `base_version` is active. Scope: policy:write."""
    source = f"API token {visit.held.id if visit.held else ''}"
    saved = saving.save(visit, sent.text, sent.base_version, sent.reason, source)
    response.status_code = 202 if saved.proposal else 200
    warnings = warnings_of(visit.project.policies.state_of(parse_policy(sent.text, DRAFT)))
    if saved.warning:
        warnings.append(saved.warning)
    return Saved(version=saved.version, proposal=saved.proposal, warnings=warnings)


@router.post("/check")
def check_policy(visit: PolicyReadToken, sent: Draft) -> Checked:
    """Validate a text. Answers 400 if it is not valid. Scope: policy:read."""
    policy = visit.project.policies.checked(sent.text, DRAFT)
    return Checked(warnings=warnings_of(visit.project.policies.state_of(policy)))


@router.post("/preview")
def preview_policy(visit: PolicyReadToken, sent: Draft) -> Preview:
    """Who would gain or lose what. Scope: policy:read."""
    project, base = visit.project, visit.project.policies.head().version
    policy = project.policies.checked(sent.text, DRAFT)
    return Preview(base_version=base, **vars(effects_of(project, base, sent.text, policy)))


@router.get("/history")
def policy_history(visit: PolicyReadToken) -> list[Version]:
    """Every version, oldest first. Scope: policy:read."""
    return [Version(**vars(version)) for version in visit.project.policies.history()]
