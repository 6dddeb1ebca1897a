"""Only for dashboards, until they read a `Message`."""

from steward.agent.analyses.inquiry import Inquiry


def is_ordinary(inquiry: Inquiry) -> bool:
    return not inquiry.parser.tokens(inquiry.text, search=False).of_kind("unknown")
