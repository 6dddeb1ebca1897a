"""An answer's report or dashboard, written to a folder."""

from pathlib import Path

from steward.audit.entry import Entry
from steward.bot.service.conversations import Conversations
from steward.bot.service.phrases import phrase
from steward.core.errors import ConfigError
from steward.policy.request import Refused


def download(
    conversations: Conversations, answer_id: str, asker: str, folder: Path, operator: str
) -> tuple[list[Path], str]:
    """Returns the files' paths, and the note if a definition has changed since the answer."""
    turn = conversations.own_turn(answer_id, asker)
    if not turn.answer.files:
        raise ConfigError(f"Answer {answer_id} has no report or dashboard.")
    opened = conversations.history.reopen(turn)
    if opened is None:
        raise Refused("access_changed", phrase("access_changed", turn.answer.language))
    paths = []
    for file in opened.answer.files:
        entry = Entry(
            "export",
            turn.asker,
            surface="cli",
            operator=operator,
            answer_id=answer_id,
            reads=turn.answer.sources,
            details={"form": "file"},
        )
        conversations.project.audit.append(entry)
        paths.append(folder / Path(file.name).name)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            paths[-1].write_text(file.text, encoding="utf-8")
        except OSError as error:
            raise ConfigError(
                f"Cannot write {paths[-1]}: {error.strerror}. Choose another --out."
            ) from error
    return paths, opened.note
