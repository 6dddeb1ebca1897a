from pydantic import SecretStr

from steward.core.documents import Document


class SlackSettings(Document):
    bot_token: SecretStr | None = None
    signing_secret: SecretStr | None = None
    app_token: SecretStr | None = None
    api_url: str = "https://slack.com/api/"
