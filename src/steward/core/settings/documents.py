from steward.core.documents import Document


class DocumentsSettings(Document):
    pass
