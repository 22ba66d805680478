"""How each key is shown, and which key a person means by what they type."""

import re
from itertools import product
from string import capwords

from enricher.languages.grammar import grammar_for
from enricher.learnt import VariantKind, read_learnt
from enricher.options import Options
from enricher.text.clean.passages import as_key

# After an initial, as in "U.S." and "George W. Bush".
_STOP = re.compile(r"(?<=\b\w)\.")


class Labels:
    """The labels of some options: the editor's, then the collection's, then the merged names'."""

    def __init__(self, options: Options) -> None:
        self._learnt, vocabulary = read_learnt(options.learnt), options.vocabulary
        self._grammars = list(map(grammar_for, options.languages))
        self._given = {as_key(key): label for key, label in vocabulary.labels.items()}
        self._merged = {as_key(key): key for key in vocabulary.synonyms if not key.islower()}
        self._synonyms = {
            as_key(p): as_key(key) for key, own in vocabulary.synonyms.items() for p in own
        }

    def __call__(self, key: str) -> str | None:
        subject = self._learnt.shared_key(key) if self._learnt.languages else None
        # Only the documents that are about a key show how it is written.
        return self._edited(key) or (subject.label if subject and subject.about else None)

    def of_name(self, key: str, written: str | None) -> str:
        """An entity's label. The collection's may be that of a common word, as "apple" is."""
        if label := self._edited(key) or written:
            return label
        return capwords(key) if (learnt := self(key) or key) == key else learnt

    def _edited(self, key: str) -> str | None:
        return self._given.get(key) or self._merged.get(key)

    def keys_for(self, typed: str, is_person: bool = False) -> list[str]:
        """The keys that `typed` may mean: itself as a key would be spelt, a label, or a variant."""
        plain = as_key(typed)
        found = [plain, *(key for key, label in self._given.items() if as_key(label) == plain)]
        spellings = [plain]
        for grammar in self._grammars:
            first, _, rest = plain.partition(" ")
            bare = _STOP.sub("", rest if is_person and rest and first in grammar.titles else plain)
            spellings.append(grammar.aliases.get(bare, bare))
        found += spellings
        for keys, each in product(self._learnt.languages.values(), spellings):
            found += [e.key for e in keys.meanings.get(each, ()) if e.kind != VariantKind.DEFINED]
        return list(dict.fromkeys([*found, *filter(None, map(self._synonyms.get, found))]))
