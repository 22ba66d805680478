"""Applies the vocabulary's blocks, merges and labels to a document's subjects and theme.

This step comes after assigning, and reads no text. So the ids from before it tell what any later
edit does to a document, even to one that never names the subject.

Three members of the options bear on it, beside the vocabulary:

- A taxonomy's `SPARED` lists the entries that were made when they held for keys alone.
- `FORMER`, in what was learnt, has the earlier labels by which entries name subjects and themes.
- `HIDDEN`, in what was learnt, lists the ids that a tenant may not see.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from hashlib import blake2b
from typing import Any

from enricher.keys.roots import Roots
from enricher.keys.vocabulary.edits import SPARED, Entry, entries
from enricher.keys.vocabulary.naming import (
    SUBJECT_PREFIX,
    THEME_PREFIX,
    Names,
    without_prefix,
    words_of,
)
from enricher.learnt import read_learnt
from enricher.options import Options, is_pattern
from enricher.results import Extraction, Subject, Theme, Unedited
from enricher.subjects.concepts import PREFERRED, Taxonomy, taxonomy_of
from enricher.subjects.themes.stored import theme_labels
from enricher.types import Json

FORMER, HIDDEN = "former", "hidden"
# The members of those two.
OF_SUBJECTS, OF_THEMES = "subjects", "themes"
# The kinds of entry that bear on subjects and themes.
_KINDS = ("block", "merge", "label", "capitals")

IdsFor = Callable[[str], Sequence[str]]


class Edited:
    """What the edits make of each subject, or of each theme. `label_of` gives the label before."""

    def __init__(self, label_of: Callable[[str], str], hidden: Iterable[str]) -> None:
        self.label_of = label_of
        self.blocked = set(hidden)
        self._merged: dict[str, str] = {}
        self.labels: dict[str, str] = {}

    def __bool__(self) -> bool:
        return bool(self.blocked or self._merged or self.labels)

    def target(self, id: str) -> str | None:
        """Returns the id that a document gets in the place of this one, or None for no id."""
        id = self._followed(id)
        return None if id in self.blocked else id

    def label(self, id: str) -> str:
        return self.labels.get(id) or self.label_of(id)

    def listed(self, ids: Iterable[str]) -> list[str]:
        """Returns the labels of those ids that are neither blocked nor merged into another."""
        return [self.label(id) for id in ids if self.target(id) == id]

    def labelled(self, typed: str) -> list[str]:
        """Returns the ids to which an editor gave this label."""
        words = words_of(typed)
        return [id for id, label in self.labels.items() if words_of(label) == words]

    def read(self, listed: Sequence[Entry], names: Names, ids_for: IdsFor, others: IdsFor) -> None:
        """Takes in the entries. `others` finds the themes for subjects, and the reverse."""
        capitals = {each.phrase for each in listed if each.kind == "capitals"}
        # The ids by each label that an entry gave them, so that a later entry can name them by it.
        given: dict[tuple[str, ...], list[str]] = {}

        def named(phrase: str) -> list[str]:
            ids = ids_for(phrase) or given.get(words_of(phrase), ())
            if phrase in capitals:
                ids = [id for id in ids if _capitals(self.label(id)) == _capitals(phrase)]
            return list(dict.fromkeys(map(self._followed, ids)))

        def is_called(id: str, phrase: str) -> bool:
            return id in ids_for(phrase) or words_of(self.label(id)) == words_of(phrase)

        def give(ids: Iterable[str], label: str) -> None:
            for id in ids:
                self.labels[id] = label
                given.setdefault(words_of(label), []).append(id)

        merges = [each for each in listed if each.kind == "merge"]
        renamings = [each for each in listed if each.kind in ("merge", "label")]
        # A merge can name what a label has renamed, and the reverse, so each waits for its turn.
        while ready := [each for each in renamings if named(each.phrase)]:
            ready = [each for each in ready if each.kind == "label" or named(each.into)] or ready
            done = set(ready)
            renamings = [each for each in renamings if each not in done]
            for kind, phrase, into in ready:
                if kind == "label":
                    give([id for id in named(phrase) if is_called(id, phrase)], into)
                    continue
                if not named(into) and not (others(phrase) and others(into)):
                    give(named(phrase)[:1], without_prefix(into))
                for target in named(into)[:1]:
                    self._merged |= {id: target for id in named(phrase) if id != target}
        blocks = [each.phrase for each in listed if each.kind == "block"]
        keys = {words_of(each.phrase): each.into for each in merges}
        blocks += [keys[words] for words in map(words_of, blocks) if words in keys]
        self.blocked.update(id for phrase in blocks for id in named(phrase))
        self.blocked.update(names.matching(filter(is_pattern, blocks)))

    def _followed(self, id: str) -> str:
        while id in self._merged:  # A merge leads to an id that is not merged, so it never loops.
            id = self._merged[id]
        return id


def _capitals(text: str) -> str:
    return "".join(filter(str.isupper, text))


class Edits:
    """The options' `subjects` and `themes`, as the vocabulary has edited them."""

    def __init__(self, options: Options) -> None:
        self._options, learnt = options, options.learnt or {}
        stored, hidden = options.taxonomy_in_use, learnt.get(HIDDEN, {})
        self.taxonomy = taxonomy_of(stored) if stored else None
        self.theme_labels = theme_labels(options.themes) if options.themes is not None else {}
        self.subjects = Edited(self._subject_label, hidden.get(OF_SUBJECTS, ()))
        self.themes = Edited(lambda id: self.theme_labels.get(id, id), hidden.get(OF_THEMES, ()))
        listed = [each for each in entries(options.vocabulary) if each.kind in _KINDS]
        subjects_for, themes_for = (partial(self.named, kind) for kind in (OF_SUBJECTS, OF_THEMES))
        spared = {Entry(*each) for each in (stored or {}).get(SPARED, ())}
        if self.taxonomy and (heeded := [each for each in listed if each not in spared]):
            self.subjects.read(heeded, self._names[OF_SUBJECTS], subjects_for, themes_for)
        if self.theme_labels and listed:
            self.themes.read(listed, self._names[OF_THEMES], themes_for, subjects_for)

    def __bool__(self) -> bool:
        return bool(self.subjects or self.themes)

    def applied(self, result: Extraction) -> Extraction:
        """Returns a result with its subjects and theme edited, and with what they were before."""
        if not (unedited := self.unedited(result.subjects or (), result.theme)):
            return result
        edited = self._with(result, result.subjects, result.theme)
        return replace(edited, unedited=unedited)

    def unedited(self, subjects: Sequence[Subject], theme: Theme | None) -> Unedited | None:
        """Returns the record of some subjects and a theme, or None if no edit changes them."""
        effect = self.effect([each.id for each in subjects], theme.id if theme else None)
        return Unedited(tuple(subjects), theme, effect) if effect else None

    def with_subjects(self, result: Extraction, subjects: Sequence[Subject]) -> Extraction:
        """Returns an edited result with other subjects, which are then edited in their turn."""
        theme = result.unedited.theme if result.unedited else result.theme
        plain = replace(result, subjects=tuple(subjects), theme=theme, unedited=None)
        return self.applied(replace(plain, broader=self._broader(subjects)))

    def effect(self, subjects: Sequence[str], theme: str | None) -> str | None:
        """Returns a hash of what the edits make of these ids, or None if they change nothing."""
        if not self:
            return None
        before = self.taxonomy.with_ancestors(subjects) if self.taxonomy else []
        after = self.with_ancestors(filter(None, map(self.subjects.target, subjects)))
        new_theme = theme and self.themes.target(theme)
        labels = (
            [self.subjects.labels.get(id) for id in after],
            self.themes.labels.get(new_theme or ""),
        )
        if (after, new_theme) == (before, theme) and not any([*labels[0], labels[1]]):
            return None
        return blake2b(json.dumps([after, new_theme, labels]).encode(), digest_size=8).hexdigest()

    def parents(self, id: str) -> list[str]:
        """Returns a subject's parents. One that is blocked gives way to its own."""
        if not (taxonomy := self.taxonomy):
            return []
        if not self.subjects:
            return list(taxonomy.parents(id))
        parents, above = [], list(taxonomy.parents(id))
        for parent in above:  # The loop also visits what it appends.
            target = self.subjects.target(parent)
            if target == parent or (target and id not in taxonomy.with_ancestors([target])):
                parents.append(target)
            else:
                above += [each for each in taxonomy.parents(parent) if each not in above]
        return list(dict.fromkeys(parents))

    def with_ancestors(self, ids: Iterable[str]) -> list[str]:
        """Returns edited subjects' ids, and then those of their ancestors, each once."""
        lineage = list(dict.fromkeys(ids))
        for id in lineage:  # The loop also visits what it appends.
            lineage += [parent for parent in self.parents(id) if parent not in lineage]
        return lineage

    def subjects_for(self, typed: str) -> list[str]:
        """Returns the edited subjects that a filter means, by an id or by any label."""
        ids = self.taxonomy.ids_for(typed) if self.taxonomy else []
        return _targets(self.subjects, self.subjects.labelled(typed) or ids)

    def themes_for(self, typed: str) -> list[str]:
        """Returns the edited themes that a filter means, by an id or by a label."""
        ids = [typed] if typed in self.theme_labels else self.themes.labelled(typed)
        return _targets(self.themes, ids or self.named(OF_THEMES, typed))

    def named(self, kind: str, phrase: str) -> list[str]:
        """Returns the subjects or the themes that an entry's phrase names, before any edit."""
        names = self._names[kind]
        former = (self._options.learnt or {}).get(FORMER, {}).get(kind, {}).get(phrase, ())
        still = [id for id in former if id in names.labels]
        return list(dict.fromkeys([*still, *names.ids_for(phrase)]))

    @cached_property
    def _names(self) -> dict[str, Names]:
        languages, learnt = self._options.languages, read_learnt(self._options.learnt)
        roots = _roots(languages)

        def forms(word: str) -> frozenset[str]:
            # A key is singular already, so the key "news" is no plural of "new".
            return frozenset([word]) if learnt.shared_key(word) else roots[word]

        themes = Names(
            {id: [label] for id, label in self.theme_labels.items()}, forms, THEME_PREFIX
        )
        if self.taxonomy and self._options.taxonomy:
            return {OF_SUBJECTS: _names_in_file(self.taxonomy, languages), OF_THEMES: themes}
        subjects = Names(dict(_preferred(self.taxonomy)), forms, SUBJECT_PREFIX)
        return {OF_SUBJECTS: subjects, OF_THEMES: themes}

    def _subject_label(self, id: str) -> str:
        return self.taxonomy.label(id, self._options.languages) if self.taxonomy else id

    def _with(
        self, result: Extraction, subjects: Sequence[Subject] | None, theme: Theme | None
    ) -> Extraction:
        if subjects is not None:
            best: dict[str, Subject] = {}
            for each in subjects:
                if id := self.subjects.target(each.id):
                    best.setdefault(id, replace(each, id=id, label=self.subjects.label(id)))
            kept = tuple(best.values())
            result = replace(result, subjects=kept, broader=self._broader(kept))
        if theme and (id := self.themes.target(theme.id)):
            return replace(result, theme=Theme(id, self.themes.label(id), theme.score))
        return replace(result, theme=None)

    def _broader(self, subjects: Sequence[Subject]) -> tuple[tuple[str, str], ...]:
        ids = self.with_ancestors(each.id for each in subjects)[len(subjects) :]
        return tuple((id, self.subjects.label(id)) for id in ids)


def _targets(edited: Edited, ids: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(edited.target, ids))))


_roots = lru_cache(8)(Roots)


@lru_cache(8)
def _names_in_file(taxonomy: Taxonomy, languages: tuple[str, ...]) -> Names:
    """Returns the names in a user's taxonomy. It can be large, so every vocabulary shares them."""
    return Names(dict(_preferred(taxonomy)), _roots(languages).__getitem__, SUBJECT_PREFIX)


def _preferred(taxonomy: Taxonomy | None) -> Iterator[tuple[str, list[str]]]:
    for concept in taxonomy.concepts if taxonomy else ():
        labels = [label.text for label in concept.labels if label.kind == PREFERRED]
        yield concept.id, labels or [concept.labels[0].text]


def with_former_names(earlier: Options, learnt: Mapping[str, Any]) -> Json:
    """Returns what was just learnt, with the ids that the vocabulary's phrases named until now.

    Learning keeps an id, but may choose another label for it, and an entry may hold the old label.
    """
    listed = [each for each in entries(earlier.vocabulary) if each.kind in _KINDS]
    if not (listed and earlier.learnt):
        return dict(learnt)
    before, after = Edits(earlier), Edits(replace(earlier, learnt=learnt))
    phrases = sorted({phrase for each in listed for phrase in (each.phrase, each.into) if phrase})
    former = {
        kind: lost
        for kind in (OF_SUBJECTS, OF_THEMES)
        if (
            lost := {
                phrase: ids
                for phrase in phrases
                if not set(ids := before.named(kind, phrase)) <= set(after.named(kind, phrase))
            }
        )
    }
    return {**learnt, FORMER: former} if former else dict(learnt)
