from pydantic import SecretStr

from steward.core.documents import Document


class SlackSettings(Document):
    bot_token: SecretStr | None = None
    signing_secret: SecretStr | None = None
    app_token: SecretStr | None = None
    api_url: str = "https://slack.com/api/"

    @property
    def configured(self) -> bool:
        return any((self.bot_token, self.signing_secret, self.app_token))
