"""Gives an organisation its bare name, unless that is the name of something else."""

from collections.abc import Mapping

from enricher.keys.group import DocumentGroup
from enricher.keys.legal_forms import without_legal_form, words_before_legal_form
from enricher.keys.spelling import without_designator
from enricher.keys.surnames import surname_of
from enricher.name_types import NameType
from enricher.names.mentions import Clue
from enricher.names.name import Names


def drop_legal_forms(
    names: Names, group: DocumentGroup, usual_types: Mapping[str, NameType]
) -> None:
    """Makes "Corvane" of "Corvane Ltd". A name that must keep its legal form takes the first."""
    kept: dict[str, str] = {}
    for key in [key for key, name in names.items() if name.clue == Clue.LEGAL_FORM]:
        if (bare := without_legal_form(key, group.grammar)) is None:
            continue
        if not _is_something_else(bare, names, group, usual_types):
            words = group.tokens.words[names[key].start : names[key].end]
            _shorten(names, key, bare, words_before_legal_form(words, group.grammar))
        elif (first := kept.setdefault(bare, key)) != key:
            names[first].merge(names.pop(key))


def drop_designators(
    names: Names, group: DocumentGroup, usual_types: Mapping[str, NameType]
) -> None:
    """Makes "Virgin Group" one with "Virgin", if the document or the collection knows that body."""
    for key, name in list(names.items()):
        if name.type != NameType.ORGANIZATION or name.clue == Clue.LEGAL_FORM:
            continue
        if key.rpartition(" ")[2] not in group.grammar.designators:
            continue
        bare = without_designator(key, group.grammar) or ""
        if bare in names and names[bare].is_doubtful:
            names[bare].take_usual_type(usual_types.get(bare, NameType.ORGANIZATION))
        if (usual_types.get(bare) or (bare in names and names[bare].type)) == name.type:
            has_mark = group.tokens.words[name.end - 2] in (",", "&")
            _shorten(names, key, bare, name.end - name.start - 1 - has_mark)


def _shorten(names: Names, key: str, bare: str, tokens: int) -> None:
    """Files a name under its bare key, which its first few tokens spell."""
    name = names.pop(key)
    name.end = name.start + tokens
    if (whole := names.setdefault(bare, name)) is not name:
        whole.merge(name)
        whole.whole_key = key


def _is_something_else(
    bare: str, names: Names, group: DocumentGroup, usual_types: Mapping[str, NameType]
) -> bool:
    """Whether a bare name is a person's or a place's, or says nothing, as "News" does."""
    grammar, name = group.grammar, names.get(bare)
    is_listed = not any(map(group.lexicon.is_unlisted, bare.split()))
    bare_type = usual_types.get(bare) or (name and name.type)
    if (name and name.clue == Clue.TITLE) or usual_types.get(bare) == NameType.PERSON:
        return True
    if bare_type == NameType.ORGANIZATION:
        return False
    if (
        (is_listed and bare_type == NameType.PLACE)
        or bare in grammar.vague
        or bare in grammar.general
        or bare in grammar.never
    ):
        return True
    # "Ada Park" may be called "Park", and "Mr Park" shows that "Ada Park" is a person.
    surname = names.get(surname_of(bare, grammar))
    people = (key for key, other in names.items() if " " in key and other.type == NameType.PERSON)
    is_titled = bool(name and surname and surname.clue == Clue.TITLE)
    return is_titled or any(surname_of(key, grammar) == bare for key in people)
