"""Presidio's recognizers. None of these downloads anything or opens a socket."""

from collections.abc import Callable
from functools import cache, lru_cache

from steward.core.errors import ConfigError

PHONE_REGIONS = ("GB", "DE", "FR", "CN", "IN", "AU", "JP")  # where numbers are written from a 0

Span = tuple[int, int]


@lru_cache(maxsize=10_000)
def confirm(recognizer: str, value: str) -> int:
    """How many characters of the value pass the checksum or the numbering plan; 0 if none."""
    return _recognizers()[recognizer](value.upper())


@cache
def _recognizers() -> dict[str, Callable[[str], int]]:
    from presidio_analyzer import EntityRecognizer, Pattern
    from presidio_analyzer import predefined_recognizers as known

    def reach(recognizer: EntityRecognizer) -> Callable[[str], int]:
        def from_start(value: str) -> int:
            results = recognizer.analyze(value, recognizer.supported_entities, None)  # type: ignore[arg-type]
            return max((result.end for result in results if result.start == 0), default=0)

        return from_start

    # Its own pattern leaves out Mastercard's 2 series and UnionPay's 19 digits.
    any_card = [Pattern("card", r"^[\d -]+$", 0.3)]
    return {
        "card": reach(known.CreditCardRecognizer(patterns=any_card)),
        "iban": reach(known.IbanRecognizer()),
        "ip": reach(known.IpRecognizer()),
        "uk": reach(known.UkNinoRecognizer()),
        "spain": reach(known.EsNifRecognizer()),
        "italy": reach(known.ItFiscalCodeRecognizer()),
        "international": reach(known.PhoneRecognizer(supported_regions=("US",), leniency=0)),
        "national": reach(known.PhoneRecognizer(supported_regions=PHONE_REGIONS)),
    }


@cache
def name_finder(model: str) -> Callable[[str], list[Span]]:
    """Finds people's names with an installed spaCy model."""
    from importlib.util import find_spec
    from pathlib import Path

    # Presidio would try to download a model that is missing.
    if not (Path(model, "config.cfg").is_file() or (model.isidentifier() and find_spec(model))):
        raise ConfigError(
            f"pii.language_model: the spaCy model '{model}' is not installed. "
            "Install it, give its folder, or remove the setting."
        )
    import spacy
    from presidio_analyzer.nlp_engine import SpacyNlpEngine
    from presidio_analyzer.predefined_recognizers import SpacyRecognizer

    engine = SpacyNlpEngine(models=[{"lang_code": "en", "model_name": model}])
    try:
        engine.nlp = {"en": spacy.load(model, disable=["parser"])}  # type: ignore[assignment]
    except (OSError, ValueError, AttributeError) as error:
        raise ConfigError(f"pii.language_model: '{model}' is not a spaCy model.") from error
    recognizer = SpacyRecognizer()

    def find(text: str) -> list[Span]:
        results = recognizer.analyze(text, ["PERSON"], engine.process_text(text, "en"))
        return [(result.start, result.end) for result in results]

    return find
