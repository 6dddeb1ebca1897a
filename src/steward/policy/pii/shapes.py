"""What personal data looks like in text.

Presidio takes seconds to import, so it sees only what has one of these shapes. They are also
what keeps ids, prices and dates apart: a bare run of digits needs a cue word or a checksum.
"""

import re
from dataclasses import dataclass

from steward.catalog.entries import PiiType

_CJK = "\u2e80-\u9fff\uac00-\ud7af"
# Not \b, since Chinese has no spaces. A value is never a part of a longer number, id or path.
_START = r"(?<![A-Za-z\d_+])(?<![A-Za-z\d][-/])(?<!\d[.,])(?<![$€£¥])"
_END = r"(?:(?![A-Za-z\d_%]|[-/.,:]\d)|(?=x\d{1,5}\b))"  # or a phone's extension follows
_LETTER = rf"[^\W_{_CJK}]"
_WORD = rf"[^\W{_CJK}]"
_NOT_A_DATE = (
    r"(?!\d{4}[-./]\d\d?[-./]\d\d?(?!\d)|\d\d?[-./]\d\d?[-./]\d{4}|\d{4} ?- ?(?:19|20)\d\d)"
)
_OCTET = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
_HEX = "[0-9A-Fa-f]{1,4}"
_ISSUERS = r"4\d{15}|(?:5[1-5]|2[2-7]|35|6[245])\d{14}|6011\d{12}|3[47]\d{13}|3[068]\d{12}|62\d{17}"

CUE_REACH = 40  # characters before a value


def _cue(words: str) -> re.Pattern[str]:
    """One of these words, just before the value."""
    filler = r"(?:number|num|no|nr|id|is|was|me|us|him|her|them|at|on|of|code|号码|号|是|为)"
    return re.compile(rf"(?i)(?<![a-z])(?:{words})(?:[\s_.:：#='\"]*+{filler})*[\s.:：#='\"]*$")


_PHONE_CUE = _cue(
    "(?:tele|cell)?phone|tel|mobile|cell|call(?:ed)?|fax|whatsapp|sms|telefone?|tel[eé]fono"
    "|celular|电话|手机"
)
_ID_CUE = _cue(
    "ssn|social security|passport|(?:national|tax)[ _]id|national insurance|cpf|aadhaa?r|pesel"
    "|nino|dni|driver'?s licen[cs]e|身份证|护照"
)
_CARD_CUE = _cue("card|cc|visa|mastercard|amex|maestro|jcb|卡")
_IBAN_CUE = _cue("iban")
_REFERENCE_CUE = _cue(
    "order|invoice|tracking|ticket|sku|ref|reference|transaction|serial|part|item|product|batch"
    "|订单|单"
)
_VERSION_CUE = _cue("v|ver|version|build|release|firmware|section|clause|版本")


@dataclass(frozen=True)
class Shape:
    type: PiiType
    pattern: re.Pattern[str]
    recognizer: str | None = None  # Presidio's, which has the last word
    after: re.Pattern[str] | None = None  # a cue that it needs
    not_after: re.Pattern[str] | None = None


def _value(pattern: str) -> re.Pattern[str]:
    return re.compile(f"{_START}(?:{pattern}){_END}")


# Presidio's own recognizer fetches a list of domains, and misses addresses under private ones.
EMAIL = Shape(
    "email",
    re.compile(
        rf"(?<!{_WORD}){_WORD}(?:{_WORD}|[.+'’%&-]){{0,127}}+@(?!\dx\.)"
        rf"(?:(?:{_LETTER}|-){{1,63}}+\.){{1,8}}(?=[^\W\d_]){_LETTER}{{2,63}}"
    ),
)

# Where two overlap, the earlier one wins.
NUMBER_SHAPES = (
    Shape("national_id", _value(r"[A-Z]{0,2}\d(?:[-. ]?\d){5,17}[A-Z]?"), after=_ID_CUE),
    Shape("national_id", _value(r"[1-8]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d{4}[\dXx]")),
    Shape("national_id", _value(r"\d{3}\.\d{3}\.\d{3}-\d\d")),  # Brazil; the one above is China
    Shape("national_id", _value(r"\d{3}-\d\d-\d{4}"), not_after=_REFERENCE_CUE),  # the US
    Shape("national_id", _value(r"[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]"), "uk", None, _REFERENCE_CUE),
    Shape("national_id", _value(r"\d{8}-?[A-Z]"), "spain", not_after=_REFERENCE_CUE),
    Shape("national_id", _value(r"[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]"), "italy"),
    Shape("iban", _value(r"[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3})?"), "iban"),
    Shape("iban", _value(r"[A-Za-z]{2}\d\d(?=[A-Za-z]{0,4}\d{5})[A-Za-z\d]{11,27}"), "iban"),
    Shape("card", _value(r"[2-6]\d{3}[ -](?:\d{4}[ -]\d{4}[ -]\d{4}|\d{6}[ -]\d{4,5})"), "card"),
    Shape("iban", _value(r"[A-Za-z]{2}\d\d[A-Za-z\d]{11,30}"), after=_IBAN_CUE),
    Shape("card", _value(r"\d{12,19}|\d{4}(?:[ -]\d{4}){3}"), after=_CARD_CUE),
    Shape("card", _value(_ISSUERS), "card", not_after=_REFERENCE_CUE),
    Shape(
        "ip_address",
        re.compile(rf"(?<![A-Za-z\d_])(?<!\d\.){_OCTET}(?:\.{_OCTET}){{3}}(?![A-Za-z\d_]|\.\d)"),
        "ip",
        not_after=_VERSION_CUE,
    ),
    Shape(
        "ip_address",
        _value(rf"(?:{_HEX}:){{7}}{_HEX}|[2f][\da-fA-F]{{3}}(?::{_HEX}){{0,5}}:(?::{_HEX}){{1,6}}"),
        "ip",
    ),
    Shape("phone", _value(r"\+[1-9](?:[ ().-]{0,2}\d){7,14}"), "international"),
    Shape(
        "phone",
        _value(rf"{_NOT_A_DATE}(?:\d{{9,15}}|\+?\(?\d{{2,5}}[ ().-]{{1,2}}\d(?:[ .-]?\d){{3,10}})"),
        after=_PHONE_CUE,
    ),
    Shape("phone", _value(r"(?:1 ?)?\(\d{2,4}\) ?\d{3,5}[ .-]\d{4}|\(0\d{2,4}\) ?\d{6,8}")),
    Shape(
        "phone", _value(r"(?:(?:00)?1-)?[2-9]\d\d[-.]\d{3}[-.]\d{4}"), None, None, _REFERENCE_CUE
    ),
    Shape("phone", _value(r"0\d{1,4}(?: \d{2,7}){2,4}|0\d{2,4}[ -]\d{6,8}"), "national"),
    Shape("phone", _value(r"1[3-9]\d[ -]\d{4}[ -]\d{4}"), "national", None, _REFERENCE_CUE),
    Shape(
        "phone",
        _value(
            rf"(?:(?<=[{_CJK}])|(?<=[{_CJK}][ ：:，]))1[3-9]\d{{9}}|1[3-9]\d{{9}}(?= ?[{_CJK}])"
        ),
        "national",
        not_after=_REFERENCE_CUE,
    ),
)

STREET = Shape(
    "address",
    re.compile(
        r"\b\d{1,5}[A-Za-z]? (?:[A-Z\d][\w.'-]{0,30} ){1,4}"
        r"(?:Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Drive|Dr|Court|Ct|Way|Place)\b"
    ),
)

# Nothing but an e-mail address can match in text without this.
ENOUGH_DIGITS = re.compile(r"\d(?:\D{0,6}+\d){3}|:[\da-fA-F]{0,4}:")
