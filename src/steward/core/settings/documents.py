from pydantic import PositiveInt

from steward.core.documents import Document


class DocumentsSettings(Document):
    slack_days: PositiveInt = 365  # how far back a channel is read through the API
    speech_model: str = "small"  # a faster-whisper size, a model hub's name, or a folder
    slide_languages: str = "eng"  # Tesseract's, such as eng+chi_sim
