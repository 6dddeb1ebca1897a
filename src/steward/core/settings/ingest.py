from steward.core.documents import Document


class IngestSettings(Document):
    pass
