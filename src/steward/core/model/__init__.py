"""One client for every model that speaks the OpenAI chat protocol."""

from steward.core.model.client import ModelClient
from steward.core.model.replies import BadModelReply, Completion, Message, ModelUnavailable, Usage

__all__ = ["BadModelReply", "Completion", "Message", "ModelClient", "ModelUnavailable", "Usage"]
