from steward.core.documents import Document


class ScaleSettings(Document):
    pass
