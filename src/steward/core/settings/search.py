from steward.core.documents import Document


class SearchSettings(Document):
    pass
