from steward.core.documents import Document


class PiiSettings(Document):
    language_model: str | None = None  # an installed spaCy model, to find names in free text
