from steward.core.documents import Document


class ConsoleSettings(Document):
    pass
