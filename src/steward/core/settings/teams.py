from pydantic import SecretStr

from steward.core.documents import Document


class TeamsSettings(Document):
    app_id: str | None = None
    app_password: SecretStr | None = None
    tenant_id: str | None = None
    openid_url: str = "https://login.botframework.com/v1/.well-known/openidconfiguration"
    login_url: str = "https://login.microsoftonline.com"
    # For a message that answers no activity, such as a request that was made in Slack.
    service_url: str = "https://smba.trafficmanager.net/teams/"

    @property
    def configured(self) -> bool:
        return any((self.app_id, self.app_password, self.tenant_id))
