"""The tree of types: which are places to eat, to drink or to stay, and which are attractions."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from db.vocabulary.types import TYPES, groups_of, possible_types
from ontology.schema import Group, Slot

GROUP_WORDS = {word: group for group in Group for word in TYPES.synonyms[group]}


def with_groups(kinds: Slot, new: Iterable[str], hints: Mapping[str, Group]) -> Slot:
    """The slot of types, with each of `new` in its groups. A group exists once it has a member.

    `hints` places types that mean nothing to the importer.
    """
    groups = {name: list(members) for name, members in kinds.groups.items()}
    for kind in new:
        hinted = [hints[kind]] if kind in hints and not possible_types(kind) else []
        for group in map(str, groups_of(kind) or hinted):
            members = groups.setdefault(group, [])
            members += [kind] * (kind != group and kind not in members)
    if (grown := {name: tuple(members) for name, members in groups.items()}) == kinds.groups:
        return kinds
    # "Somewhere to eat" may have been another name for one type, and now means them all.
    claimed = {word for word, group in GROUP_WORDS.items() if group in grown.keys() - kinds.groups.keys()}
    aliases = {value: tuple(a for a in said if a not in claimed) for value, said in kinds.aliases.items()}
    for word in sorted(claimed - {*kinds.values, *grown}):
        aliases[str(GROUP_WORDS[word])] = (*aliases.get(GROUP_WORDS[word], ()), word)
    values = (*kinds.values, *(name for name in grown if name not in kinds.values))
    return replace(
        kinds, values=values, groups=grown, aliases={v: said for v, said in aliases.items() if said}
    )
