from steward.core.documents import Document


class OperationsSettings(Document):
    pass
