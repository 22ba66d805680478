"""How each key is shown, and which key a person means by what they type."""

from enricher.collection.learnt import Kind, read_learnt
from enricher.options import Options
from enricher.text.clean.passages import clean_phrase


class Labels:
    """The labels of some options: the editor's, then the collection's, then the merged names'."""

    def __init__(self, options: Options) -> None:
        self._learnt, vocabulary = read_learnt(options.learnt), options.vocabulary
        self._given = {as_key(key): label for key, label in vocabulary.labels.items()}
        self._merged = {as_key(key): key for key in vocabulary.synonyms if not key.islower()}
        self._synonyms = {
            as_key(p): as_key(key) for key, own in vocabulary.synonyms.items() for p in own
        }

    def __call__(self, key: str) -> str | None:
        subject = self._learnt.subject(key) if self._learnt.languages else None
        return self._given.get(key) or self._merged.get(key) or (subject.label if subject else None)

    def keys_for(self, typed: str) -> list[str]:
        """The keys that `typed` may mean: itself in lower case, or as a label, or as a variant."""
        plain = as_key(typed)
        found = [plain, *(key for key, label in self._given.items() if as_key(label) == plain)]
        for keys in self._learnt.languages.values():
            found += [e.key for e in keys.meanings.get(plain, ()) if e.kind != Kind.DEFINED]
        return list(dict.fromkeys([*found, *filter(None, map(self._synonyms.get, found))]))


def as_key(phrase: str) -> str:
    return clean_phrase(phrase).lower()
