"""The API's description. It is the same in every installation, so anyone may read it."""

from typing import Any

from fastapi import APIRouter

from steward.bot.console.gates import Public

router = APIRouter(prefix="/api/v1")


@router.get("/openapi.json", include_in_schema=False)
def describe(visit: Public) -> dict[str, Any]:
    described: dict[str, Any] = visit.request.app.openapi()
    return described
