from steward.core.documents import Document


class ChatSettings(Document):
    """What Slack and Teams share."""

    contact: str = "your Steward admin"  # whom a refusal tells people to ask
