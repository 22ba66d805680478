"""A teacher's labels on our own tokens, and the variations on a sentence that cost no labelling."""

import random
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from distillation.labels import Labelled
from enricher.name_types import NameType
from enricher.text.tagger.model import Splitter
from enricher.text.tagger.name_labels import name_label
from enricher.text.tagger.recogniser import TYPES
from enricher.text.tokens import GERUND, PARTICIPLE, PLURAL, Pos

_TYPES = TYPES | dict.fromkeys(("EVENT", "LAW", "MISC", "PRODUCT", "WORK_OF_ART"), NameType.OTHER)
_NO_EDGE_OF_A_NAME = (Pos.DET, Pos.PART, Pos.PUNCT)
_FEATURES = {Pos.NOUN: PLURAL, Pos.PROPN: PLURAL, Pos.VERB: PARTICIPLE | GERUND}
# How often a headline takes a verb that could be a noun, and the reverse.
_OTHER_VERB = 0.25
_OTHER_NOUN = 0.15
_OTHER_SENTENCE = 0.7
_ARTICLES = ("a", "an", "the")

# One letter a token, for the patterns below: V is a finite verb, and E a past participle.
_BY_TAG = dict(VBD="V", VBZ="V", VBP="V", VBN="E", VB="B", VBG="G", POS="s", TO="t", RP="r")  # noqa: C408
_BY_POS = {
    Pos.NOUN: "N",
    Pos.PROPN: "N",
    Pos.ADJ: "A",
    Pos.NUM: "A",
    Pos.ADP: "p",
    Pos.CCONJ: "c",
    Pos.DET: "d",
}
_PHRASE = "(?:[AN]*Ns)?[AE]*[AN]*N(?![ANs])"
_FRENCH = "d?A*N+[AE]*(?:pN+A*)?(?![AN])"
_CLAUSES = {
    "en": re.compile(
        rf"(?<![ANEGspc])(?P<subject>{_PHRASE})(?:p{_PHRASE})?(?P<verb>hE|V)r?"
        rf"(?:(?:p|tB)?{_PHRASE}(?:[pc]{_PHRASE})??)?(?=[.p]|$)"
    ),
    "fr": re.compile(rf"(?<![ANEdpc])(?P<subject>{_FRENCH})(?P<verb>V)(?:p?{_FRENCH})?"),
}
_HEADINGS = {
    "en": re.compile(rf"(?<![ANEs])(?:G|{_PHRASE}[pc])?{_PHRASE}"),
    "fr": re.compile(rf"(?<![AN])(?!d){_FRENCH}"),
}


class Labels(NamedTuple):
    """One token. `name` is its label in `NAME_LABELS`."""

    word: str
    pos: int
    features: int
    name: int = 0
    tag: str = ""
    lemma: str = ""


Sentence = Sequence[Labels]
BREAK = Labels("\n", Pos.SPACE, 0)


def aligned(labelled: Labelled, split: Splitter, heads_last: bool) -> Sentence:
    """Labels our tokens. A compound that the teacher cut up takes the labels of its head."""
    ends = [word.end for word in labelled.words]
    found, starts, start = [], [], 0
    for text, spaced, _ in split(labelled.text):
        overlapping = labelled.words[
            bisect_left(ends, start + 1) : bisect_left(ends, start + len(text)) + 1
        ]
        parts = [
            each for each in overlapping if each.pos not in (Pos.PUNCT, Pos.SYM)
        ] or overlapping
        _, pos, features, tag, lemma = parts[-1 if heads_last else 0]
        if len(parts) > 1 and pos in (Pos.VERB, Pos.ADP, Pos.ADV):
            is_noun = (
                overlapping[0].pos == Pos.NOUN and pos != Pos.VERB
            )  # "web-based", but "start-up"
            pos, features, tag = Pos.NOUN if is_noun else Pos.ADJ, 0, ""
        if not any(map(str.isalnum, text)) and pos in (Pos.NOUN, Pos.PROPN, Pos.VERB, Pos.ADJ):
            pos, tag = Pos.SYM, ""
        found.append(Labels(text, pos, features & _FEATURES.get(Pos(pos), 0), 0, tag, lemma))
        starts.append(start)
        start += len(text) + spaced
    for start, end, kind in labelled.names:
        inside = range(bisect_left(starts, start), bisect_left(starts, end))
        words = [at for at in inside if found[at].pos not in _NO_EDGE_OF_A_NAME]
        if words and kind in _TYPES:
            for at in range(words[0], words[-1] + 1):
                found[at] = found[at]._replace(name=name_label(_TYPES[kind], at == words[0]))
    return found


class Homographs(NamedTuple):
    """The words that are both nouns and verbs, each as often as the root of its count as either.

    `modifiers` are the nouns that stood before another.
    """

    nouns: list[str]
    verbs: list[str]
    modifiers: list[str]


def homographs(sentences: Sequence[Sentence], language: str) -> Homographs:
    tokens = [each for sentence in sentences for each in sentence]
    nouns = Counter(each.lemma for each in tokens if each.pos == Pos.NOUN)
    verbs = Counter(each.lemma for each in tokens if each.pos == Pos.VERB)
    if language == "fr":
        verbs = Counter({verb[:-1]: n for verb, n in verbs.items() if verb.endswith("er")})
    both = [word for word, count in (nouns & verbs).items() if count > 1]
    weighed = ([w for w in both for _ in range(int(counts[w] ** 0.5))] for counts in (nouns, verbs))
    modifiers = [
        a.word for a, b in pairwise(tokens) if a.pos == b.pos == Pos.NOUN and a.word.islower()
    ]
    return Homographs(next(weighed), next(weighed), modifiers)


class Variations:
    """A sentence, and the headlines and headings that its words make, with their labels kept."""

    def __init__(self, sentence: Sentence, language: str, words: Homographs) -> None:
        self._sentence, self._language, self._words = sentence, language, words
        bare = [e for e in sentence if language != "en" or e.word.lower() not in _ARTICLES]
        letters = "".join(map(_letter, bare))
        self._clauses = [(bare, each) for each in _CLAUSES[language].finditer(letters)]
        self._headings = [bare[slice(*e.span())] for e in _HEADINGS[language].finditer(letters)]

    def draw(self, rng: random.Random) -> Iterator[Sentence]:
        sentence, chance = self._sentence, rng.random()
        if chance < 0.07:
            sentence = [each._replace(word=each.word.lower()) for each in sentence]
        elif chance < 0.15:
            sentence = [each for each in sentence if each.word != ","]
        elif chance < 0.2:
            sentence = _titled(sentence, rng)
        yield sentence
        if self._language == "en" and self._clauses and rng.random() < _OTHER_SENTENCE:
            yield self._in_the_present(sentence, rng)
        for bare, clause in self._clauses:
            other = rng.choice(self._words.verbs) if rng.random() < _OTHER_VERB else None
            headline = self._with_other_nouns(_headline(bare, clause, self._language, other), rng)
            if len(headline) > 2 and rng.random() < 0.8:
                stop = [Labels(".", Pos.PUNCT, 0)] if rng.random() < 0.35 else []
                yield [*_titled(headline, rng), *stop]
        if self._headings and rng.random() < 0.45:
            yield _titled(self._with_other_nouns(rng.choice(self._headings), rng), rng)

    def _in_the_present(self, sentence: Sentence, rng: random.Random) -> Sentence:
        """The sentence, where each verb that follows its subject is one that could be a noun."""
        changed = list(sentence[:1])
        for subject, each in pairwise(sentence):
            if subject.pos == Pos.NOUN and _letter(each) == "V":
                is_plural = each.tag == "VBP" or (each.tag == "VBD" and subject.features & PLURAL)
                verb = rng.choice(self._words.verbs) if rng.random() < 0.7 else each.lemma
                if subject.word.islower() and rng.random() < 0.5:
                    changed.insert(-1, Labels(rng.choice(self._words.modifiers), Pos.NOUN, 0))
                each = Labels(verb if is_plural else _with_s(verb), Pos.VERB, 0)
            changed.append(each)
        return changed

    def _with_other_nouns(self, words: Sentence, rng: random.Random) -> Sentence:
        """Some English nouns give way to one that could be a verb, alone or in a compound."""
        changed = []
        for each in words:
            if self._language == "en" and each.pos == Pos.NOUN and rng.random() < _OTHER_NOUN:
                if (
                    each.lemma
                    and not (changed and changed[-1].pos == Pos.NOUN)
                    and rng.random() < 0.7
                ):
                    changed.append(Labels(each.lemma, Pos.NOUN, 0))
                noun = rng.choice(self._words.nouns)
                each = each._replace(word=_with_s(noun) if each.features & PLURAL else noun)
            changed.append(each)
        return changed


def _letter(token: Labels) -> str:
    if token.lemma in ("be", "have", "do", "say"):
        return "h" if token.lemma == "have" else "x"
    return _BY_TAG.get(token.tag) or _BY_POS.get(
        Pos(token.pos), "x" if token.word.isalnum() else "."
    )


def _headline(bare: Sentence, clause: re.Match[str], language: str, other: str | None) -> Sentence:
    """The clause in the present tense, where verbs look like nouns."""
    verb, subject = bare[clause.end("verb") - 1], bare[slice(*clause.span("subject"))]
    if language == "fr" and other:
        head = next(each for each in subject if each.pos in (Pos.NOUN, Pos.PROPN))
        verb = Labels(other + "nt" * bool(head.features & PLURAL), Pos.VERB, 0)
    elif other or verb.tag in ("VBD", "VBN"):
        word = other or verb.lemma
        verb = Labels(word if subject[-1].features & PLURAL else _with_s(word), Pos.VERB, 0)
    return [
        *bare[clause.start() : clause.start("verb")],
        verb,
        *bare[clause.end("verb") : clause.end()],
    ]


def _with_s(word: str) -> str:
    return re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"([sxzo]|[cs]h)$", r"\1e", word)) + "s"


def _titled(sentence: Sentence, rng: random.Random) -> Sentence:
    """With a capital to open it, or on each word, or on none but names, as recasing leaves it."""
    count = rng.choices((1, len(sentence), 0), (6, 1, 3))[0]
    return [
        each._replace(word=each.word[0].upper() + each.word[1:])
        if at < count and (not at or each.pos not in (Pos.ADP, Pos.DET, Pos.CCONJ, Pos.PART))
        else each
        for at, each in enumerate(sentence)
    ]
