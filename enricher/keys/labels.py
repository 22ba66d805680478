"""The rules for labels: how a key is shown, and which key a person means by what they type."""

import re
from itertools import pairwise, product
from string import capwords

from enricher.keys.group import DocumentGroup
from enricher.keys.legal_forms import without_legal_form
from enricher.keys.name_case import in_ordinary_case
from enricher.keys.spelling import typed_spellings
from enricher.keys.surnames import forename_first, without_title
from enricher.keys.typed import as_key
from enricher.languages.grammar import grammar_for
from enricher.learnt import VariantKind, read_learnt
from enricher.name_types import NO_NAME, NameType
from enricher.options import Options
from enricher.text.tokens import Pos

_LETTER = re.compile(r"[^\W\d_]")
_LETTERS = re.compile(f"{_LETTER.pattern}+")


class Labels:
    """The labels that outrank a text's capitals: the vocabulary's, and then the collection's."""

    def __init__(self, options: Options) -> None:
        self._learnt, vocabulary = read_learnt(options.learnt), options.vocabulary
        self._grammars = list(map(grammar_for, options.languages))
        given = {as_key(key): label for key, label in vocabulary.labels.items()}
        self._given = {
            typed_spellings(key, grammar)[0]: label
            for key, label in given.items()
            for grammar in self._grammars
        } | given
        # A key that phrases are merged into is shown as the user wrote it.
        self._merged = {as_key(key): key for key in vocabulary.synonyms if not key.islower()}
        self._synonyms = {
            as_key(phrase): as_key(key)
            for key, phrases in vocabulary.synonyms.items()
            for phrase in phrases
        }

    def __call__(self, key: str) -> str | None:
        """Returns a key's label, or None if that is left to the text."""
        shared = self._learnt.shared_key(key) if self._learnt.languages else None
        # Only the documents that are about a key show how it is written.
        return self._in_vocabulary(key) or (shared.label if shared and shared.about else None)

    def of_name(self, key: str, written: str | None) -> str:
        """Returns an entity's label. The text wins over the collection, which may say "apple"."""
        if label := self._in_vocabulary(key) or written:
            return label
        learnt = self(key) or key
        return capwords(key) if learnt == key else learnt

    def _in_vocabulary(self, key: str) -> str | None:
        return self._given.get(key) or self._merged.get(key)

    def keys_for(self, typed: str, name_type: NameType | None = None) -> list[str]:
        """Returns the keys that `typed` may mean: as a key, as a label, or as a variant."""
        plain = as_key(typed)
        keys = [plain, *(key for key, label in self._given.items() if as_key(label) == plain)]
        spellings = [plain]
        for grammar in self._grammars:
            name = without_title(plain, grammar) if name_type == NameType.PERSON else plain
            spellings += typed_spellings(name, grammar)
            if name_type == NameType.PERSON:
                spellings += typed_spellings(forename_first(name, grammar) or name, grammar)
            elif name_type == NameType.ORGANIZATION:
                spellings += typed_spellings(without_legal_form(name, grammar) or name, grammar)
        keys += spellings
        for learnt, spelling in product(self._learnt.languages.values(), spellings):
            variants = learnt.meanings.get(spelling, ())
            keys += [variant.key for variant in variants if variant.kind != VariantKind.DEFINED]
        return list(dict.fromkeys([*keys, *filter(None, map(self._synonyms.get, keys))]))


def label_in_text(
    group: DocumentGroup, start: int, end: int, key: str, name_type: int = NO_NAME
) -> str | None:
    """Returns a key with the capitals of these tokens, or None if they do not spell that key.

    Without a `name_type`, the tagger's marks say whether the tokens are a name.
    """
    tokens = group.tokens
    words = list(tokens.words[start:end])
    if not name_type and tokens.opens_name.item(start):
        name_type = min(tokens.name_type[start:end].tolist())
    if name_type:
        words = in_ordinary_case(group, start, end, name_type)
        if "," in words and name_type == NameType.PERSON:
            words = (forename_first(" ".join(words), group.grammar) or " ".join(words)).split()
    if key[:1] == words[0][:1] and all(map(str.islower, words)):
        return key
    if words[0][1:].islower() and _has_capital_by_place(group, start):
        words[0] = words[0].lower()
    written_out = " ".join(words)
    if written_out.isascii() and written_out.lower() == key:
        return written_out
    if key.partition(" ")[0] in group.grammar.setbacks:
        # "PIN was blocked" has its key's words in another order.
        cased = {word.lower(): word for word in words}
        return " ".join(cased.get(word, word) for word in key.split())
    in_text, in_key = _letter_runs(written_out), _letter_runs(key)
    if len(in_text) != len(in_key):
        # A rule of spelling may put a word in the place of a mark, as "and" for "&".
        spelt = (word if _LETTER.search(word) else group.lexicon.spelling(word) for word in words)
        in_text = _letter_runs(" ".join(spelt))
    if len(in_text) != len(in_key):
        return None
    pairs = list(zip(in_text, in_key, strict=True))
    if any(written[0].lower() != keyed[0] for written, keyed in pairs):
        return None
    capitals = (
        at < len(written) and written[at].isupper()
        for written, keyed in pairs
        for at in range(len(keyed))
    )
    return _LETTER.sub(lambda letter: letter[0].upper() if next(capitals) else letter[0], key)


def _letter_runs(text: str) -> list[str]:
    return _LETTERS.findall(text.replace(".", ""))


def _has_capital_by_place(group: DocumentGroup, token: int) -> bool:
    """Whether a word has a capital only because it opens a sentence."""
    tokens = group.tokens
    return (
        tokens.name_type.item(token) == NO_NAME
        and tokens.opens_sentence(token)
        and tokens.pos.item(token) != Pos.PROPN
        and not _is_always_capitalised(group, token)
    )


def _is_always_capitalised(group: DocumentGroup, token: int) -> bool:
    """Whether a word always has a capital, in the language or its document: "German", "Labour"."""
    tokens, word = group.tokens, group.tokens.words[token]
    if word.lower().partition("-")[0] in group.grammar.proper:
        return True
    if group.grammar.nouns_capitalised and tokens.pos.item(token) == Pos.NOUN:
        return True
    document = group.documents.item(token)
    words = tokens.words[slice(*tokens.document_bounds[document : document + 2])]
    if words.count(word) < 2 or word.lower() in words:
        return False
    return any(other == word and before.islower() for before, other in pairwise(words))
