from pydantic import SecretStr

from steward.core.documents import Document


class TeamsSettings(Document):
    app_id: str | None = None
    app_password: SecretStr | None = None
    tenant_id: str | None = None
