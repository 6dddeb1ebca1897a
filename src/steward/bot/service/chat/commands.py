"""The words that are commands, not questions."""

from dataclasses import dataclass

from steward.bot.service.phrases import spellings

PLAIN_COMMANDS = ("help", "metrics", "access", "memory", "forget", "cancel")
ALL = "all"


@dataclass(frozen=True)
class Command:
    name: str
    memory: str = ""  # for `forget`: a memory's number, or ALL


def parse_command(text: str) -> Command | None:
    """Only a whole message is one, so "access by region" stays a question."""
    said = text.strip().strip(".!?。！？").lower()
    if not said:
        return Command("help")
    for name in PLAIN_COMMANDS:
        if said in spellings(f"word_{name}"):
            return Command(name)
    for word in spellings("word_forget"):
        if said.startswith(word):
            memory = said.removeprefix(word).strip(" #")
            if memory in spellings("word_all"):
                return Command("forget", ALL)
            if memory.isdecimal():
                return Command("forget", memory)
    return None
