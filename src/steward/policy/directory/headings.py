"""Works out which column of a directory holds what."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from steward.core.errors import ConfigError, did_you_mean
from steward.policy.directory.listing import Listing
from steward.policy.file import DirectoryColumns

# Without spaces or punctuation, and best first.
EMAIL_IDS = "email mail emailaddress primaryemail workemail useremail 邮箱".split()
_PRINCIPAL_NAMES = "userprincipalname upn".split()
_IDS = [*EMAIL_IDS, *_PRINCIPAL_NAMES, *"login username userid user id".split()]
# Not `alias`, which in Exchange is a nickname such as "admin".
_ALIASES = ["aliases", *_PRINCIPAL_NAMES]
_GROUPS = "groups group groupname groupnames memberof 用户组".split()
_ACTIVE = "active isactive enabled accountenabled status userstatus accountstatus 状态".split()
_INACTIVE = (
    "inactive disabled isdisabled accountdisabled suspended deleted isdeleted deactivated archived "
    "terminated blockcredential"
).split()


@dataclass(frozen=True)
class Headings:
    id: str
    aliases: list[str]
    groups: list[str]
    active: list[str]
    inactive: list[str]  # where yes means that the person has left
    attributes: dict[str, str]

    def __str__(self) -> str:
        used = {
            "id": [self.id],
            "aliases": self.aliases,
            "groups": self.groups,
            "active": self.active + self.inactive,
            **{f":{name}": [heading] for name, heading in self.attributes.items()},
        }
        return "; ".join(f"{what} from {', '.join(h) or 'no column'}" for what, h in used.items())


def plain(heading: str) -> str:
    """Google adds notes such as [Required]."""
    return re.sub(r"\[.*?\]|[\W_]", "", heading[:200]).casefold()


def names_id(heading: str, stated: DirectoryColumns) -> bool:
    return plain(heading) in ([plain(stated.id)] if stated.id else _IDS)


def find_headings(listing: Listing, stated: DirectoryColumns, wanted: Iterable[str]) -> Headings:
    """`wanted` has the attributes that the policy's conditions use."""

    def usual(names: Sequence[str]) -> list[str]:
        found = [h for name in names for h in listing.headings if plain(h) == name]
        if repeated := next((h for h in found if found.count(h) > 1), None):
            raise ConfigError(f"{listing.source} has two columns called '{repeated}'. Rename one.")
        return found

    def named(key: str, names: Sequence[str]) -> list[str]:
        for name in names:
            if not usual([plain(name)]):
                raise ConfigError(
                    f"{listing.source} has no column '{name}', which the policy names in "
                    f"directory.{key}.{did_you_mean(name, listing.headings)}"
                )
        return usual([plain(name) for name in names])

    ids = named("id", [stated.id]) if stated.id else usual(_IDS)
    if not ids:
        raise ConfigError(
            f"{listing.source} has no column of ids. Call it `email`, or name it in the policy, "
            "as in `directory: {id: Work address}`."
        )
    attributes = {name: found[0] for name in wanted if (found := usual([plain(name)]))}
    attributes |= {n: named(f"attributes.{n}", [h])[0] for n, h in stated.attributes.items()}
    aliases = usual(_ALIASES) if stated.aliases is None else named("aliases", stated.aliases)
    states = named("active", [stated.active]) if stated.active else usual(_ACTIVE + _INACTIVE)
    return Headings(
        id=ids[0],
        aliases=[heading for heading in aliases if heading != ids[0]],
        groups=usual(_GROUPS) if stated.groups is None else named("groups", stated.groups),
        active=[heading for heading in states if plain(heading) not in _INACTIVE],
        inactive=[heading for heading in states if plain(heading) in _INACTIVE],
        attributes=attributes,
    )
