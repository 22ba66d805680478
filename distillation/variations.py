"""Variations on a labelled sentence, which keep its labels and so cost the teacher nothing.

The chances in this file were set by judgement, and checked by `make bench ARGS=grammar`.
"""

import random
import re
from collections.abc import Iterator
from itertools import pairwise

from distillation.examples import Labels, Sentence, mark, noun, with_s
from distillation.made_up import listing, prepositional_phrase, statement
from distillation.name_variations import roll_call, with_other_names, with_technical_word
from distillation.stock import Stock
from enricher.text.tokens import PLURAL, Pos

# How often a headline takes a verb that could be a noun, and the reverse.
_OTHER_VERB = 0.25
_OTHER_NOUN = 0.2
_ARTICLES = ("a", "an", "the")
_FILLERS = ("um", "uh", "erm", "er", "hmm", "uhm", "mm", "ah")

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


class Variations:
    """A sentence, and the other sentences, headlines and headings that its words make."""

    def __init__(self, sentence: Sentence, language: str, stock: Stock) -> None:
        self._sentence, self._language, self._stock = sentence, language, stock
        bare = [e for e in sentence if language != "en" or e.word.lower() not in _ARTICLES]
        letters = "".join(map(_letter, bare))
        self._clauses = [(bare, each) for each in _CLAUSES[language].finditer(letters)]
        self._headings = [bare[slice(*e.span())] for e in _HEADINGS[language].finditer(letters)]
        # From an infinitive on, a sentence reads as an instruction.
        self._commands = [
            at
            for at, token in enumerate(sentence)
            if (token.tag, token.pos) == ("VB", Pos.VERB) and 2 < len(sentence) - at < 14
        ]
        self._has_names = any(token.name for token in sentence)

    def draw(self, rng: random.Random) -> Iterator[Sentence]:
        """Yields the sentence in some case, and a random few of its variations."""
        yield _in_any_style(self._sentence, rng)
        if self._language == "en":
            yield from self._english(rng)
        for bare, clause in self._clauses:
            other = rng.choice(self._stock.verbs) if rng.random() < _OTHER_VERB else None
            headline = _headline(bare, clause, self._language, other)
            if len(headline) > 2 and rng.random() < 0.8:
                stop = [mark(".")] if rng.random() < 0.35 else []
                yield [*_titled(self._with_other_nouns(headline, _OTHER_NOUN, rng), rng), *stop]
        if self._headings and rng.random() < 0.3:
            yield _titled(self._with_other_nouns(rng.choice(self._headings), _OTHER_NOUN, rng), rng)

    def _english(self, rng: random.Random) -> Iterator[Sentence]:
        sentence, stock = self._sentence, self._stock
        # Nouns that could be verbs, and verbs that could be nouns, so that the syntax must decide.
        if rng.random() < (0.7 if self._clauses else 0.25):
            yield self._with_other_nouns(self._in_the_present(sentence, rng), 0.3, rng)
        if self._commands and rng.random() < 0.3:
            command = self._with_other_nouns(sentence[rng.choice(self._commands) :], 0.6, rng)
            yield _titled(command, rng)
        if self._has_names and rng.random() < 0.22:
            renamed = with_other_names(sentence, stock, rng)
            yield _in_lower_case(renamed) if rng.random() < 0.25 else renamed
        if rng.random() < 0.04:
            yield with_technical_word(sentence, stock, rng)
        if rng.random() < 0.13:
            yield _titled(listing(stock, rng), rng)
        if rng.random() < 0.12:
            yield statement(stock, rng)
        if rng.random() < 0.004:
            yield roll_call(stock, rng)

    def _in_the_present(self, sentence: Sentence, rng: random.Random) -> Sentence:
        """Returns the sentence, where each verb after its subject is one that could be a noun."""
        changed = list(sentence[:1])
        for subject, each in pairwise(sentence):
            if subject.pos == Pos.NOUN and _letter(each) == "V":
                is_plural = each.tag == "VBP" or (each.tag == "VBD" and subject.features & PLURAL)
                verb = rng.choice(self._stock.verbs) if rng.random() < 0.6 else each.lemma
                if is_plural and subject.features & PLURAL and rng.random() < 0.3:
                    changed += prepositional_phrase(self._stock, rng, is_plural=False)
                each = Labels(verb if is_plural else with_s(verb), Pos.VERB, 0)
            changed.append(each)
        return changed

    def _with_other_nouns(self, words: Sentence, chance: float, rng: random.Random) -> Sentence:
        """Returns English words, where some nouns give way to ones that could be verbs."""
        if self._language != "en":
            return words
        changed: list[Labels] = []
        for each in words:
            if each.pos != Pos.NOUN or each.name or rng.random() >= chance:
                changed.append(each)
                continue
            follows_noun = bool(changed) and changed[-1].pos == Pos.NOUN
            other = self._other_noun(each, follows_noun, rng)
            if each.word.istitle():
                other[0] = other[0]._replace(word=other[0].word.capitalize())
            changed += other
        return changed

    def _other_noun(self, old: Labels, follows_noun: bool, rng: random.Random) -> list[Labels]:
        """Returns a noun or a compound, in the number of the old one."""
        stock, chance, is_plural = self._stock, rng.random(), bool(old.features & PLURAL)
        if follows_noun or chance < 0.15:
            return [noun(rng.choice(stock.nouns), is_plural)]
        if chance < 0.18 and not is_plural:  # As in "vitamin D".
            return [old, noun(rng.choice("AAABBCDEKX"))]
        if chance < 0.55:
            *parts, head = rng.choice(stock.compounds)
        else:
            parts, head = [rng.choice(stock.modifiers)], rng.choice(stock.nouns)
        return [*map(noun, parts), noun(head, is_plural)]


def _in_any_style(sentence: Sentence, rng: random.Random) -> Sentence:
    """Returns the sentence, mostly as it is, and at times as a hasty writer or a machine has it."""
    chance = rng.random()
    if chance < 0.08:
        return _in_lower_case(sentence)
    if chance < 0.15:
        return [each for each in sentence if each.word != ","]
    if chance < 0.2:
        return _titled(sentence, rng)
    return _as_transcribed(sentence, rng) if chance < 0.215 else sentence


def _in_lower_case(sentence: Sentence) -> Sentence:
    return [each._replace(word=each.word.lower()) for each in sentence]


def _as_transcribed(sentence: Sentence, rng: random.Random) -> Sentence:
    """Returns the sentence with no capitals and no marks, and with a speaker's hesitations."""
    spoken = []
    for each in _in_lower_case(sentence):
        if not each.name and rng.random() < 0.1:
            spoken.append(Labels(rng.choice(_FILLERS), Pos.INTJ, 0))
        if each.pos != Pos.PUNCT:
            spoken.append(each)
    return spoken


def _letter(token: Labels) -> str:
    if token.lemma in ("be", "have", "do", "say"):
        return "h" if token.lemma == "have" else "x"
    return _BY_TAG.get(token.tag) or _BY_POS.get(
        Pos(token.pos), "x" if token.word.isalnum() else "."
    )


def _headline(bare: Sentence, clause: re.Match[str], language: str, other: str | None) -> Sentence:
    """Returns the clause in the present tense, where verbs look like nouns."""
    verb, subject = bare[clause.end("verb") - 1], bare[slice(*clause.span("subject"))]
    if language == "fr" and other:
        head = next(each for each in subject if each.pos in (Pos.NOUN, Pos.PROPN))
        verb = Labels(other + "nt" * bool(head.features & PLURAL), Pos.VERB, 0)
    elif other or verb.tag in ("VBD", "VBN"):
        word = other or verb.lemma
        verb = Labels(word if subject[-1].features & PLURAL else with_s(word), Pos.VERB, 0)
    return [
        *bare[clause.start() : clause.start("verb")],
        verb,
        *bare[clause.end("verb") : clause.end()],
    ]


def _titled(sentence: Sentence, rng: random.Random) -> Sentence:
    """Returns it with a capital to open it, or on each word, or as recasing would leave it."""
    count = rng.choices((1, len(sentence), 0), (6, 1, 3))[0]
    return [
        each._replace(word=each.word[0].upper() + each.word[1:])
        if at < count and (not at or each.pos not in (Pos.ADP, Pos.DET, Pos.CCONJ, Pos.PART))
        else each
        for at, each in enumerate(sentence)
    ]
