"""Finds a word's base form out of context, by a language's rules and the model's word list.

The constants were set by judgement, and by reading the errors on the German and Dutch treebanks.
"""

from collections.abc import Mapping, Sequence
from math import inf

from enricher.languages.endings import bases_by
from enricher.languages.grammar import Grammar
from enricher.text.memo import Memo
from enricher.text.tokens import FEMININE, MASCULINE, NEUTER
from enricher.text.word_list import WordList

_GENDERS = {MASCULINE: "masculine", FEMININE: "feminine", NEUTER: "neuter"}
# A compound's first part has at least this many letters, and its last part's base one more.
_SHORTEST_FIRST, SHORTEST_PART = 2, 3
# A last part with no more letters than this is short.
_SHORT = 5
# A word list holds names and slips of the pen too. So a base may be at most this many times as far
# down the list as its plural, or as another of its cases.
_MOST_RARER = 15
_MOST_RARER_THAN_CASE = 3
# The model's lemma wins over a base that is up to this many times as high on the list.
_LEMMA_FAVOUR = 2
# Ranks below this are all much alike.
_COMMON = 2000
# A word from this rank on is rare. It is a last resort as a base, and none as a compound's part.
RARE = 200_000


class Bases:
    """Finds the base forms of a language's lower-case words, by what the word list attests."""

    def __init__(
        self, grammar: Grammar, word_list: WordList | None, singulars: Mapping[str, str]
    ) -> None:
        self.grammar, self._word_list, self._singulars = grammar, word_list, singulars
        rules = grammar.sure_inflections + grammar.inflections
        # Gives what a noun could be a form of, whether that exists or not.
        self.guesses: Memo[str, list[str]] = Memo(lambda word: bases_by(word, rules))
        # Gives a noun's base, from the noun, the model's lemma and whether it is a plural.
        self.of_noun: Memo[tuple[str, str, bool], str] = Memo(lambda noun: self._of_noun(*noun))

    def rank(self, word: str, is_capitalised: bool = False) -> int | None:
        """Returns a word's rank in the list, or None if the list lacks it."""
        if self._word_list is None:
            return None
        return self._word_list.rank(word.capitalize() if is_capitalised else word)

    def rank_of_noun(self, noun: str) -> int | None:
        return self.rank(noun, self.grammar.nouns_capitalised)

    def looks_plural(self, noun: str) -> bool:
        """Whether a noun is a plural by its ending, whatever the tagger says."""
        return self._singulars[noun] != noun

    def is_base(self, noun: str, lemma: str) -> bool:
        """Whether the model and the list agree that a noun is its own base, as "Spieler" is."""
        return lemma == noun and self._is_marked(noun)

    def is_infinitive(self, noun: str, word_before: str) -> bool:
        """Whether a noun is an infinitive, as in "beim Drucken", and so no form of "Druck"."""
        grammar = self.grammar
        if not (grammar.finite_forms and grammar.before_infinitive.match(word_before)):
            return False
        # "Beim Kunden" has a case of "Kunde".
        if self._listed_base(noun, noun, 0, RARE) in bases_by(noun, grammar.weak_nouns):
            return False
        verbs = [noun, *(noun[cut:] for cut in self._last_parts(noun) if len(noun) - cut > _SHORT)]
        forms = (form for verb in verbs for form in bases_by(verb, grammar.finite_forms))
        return any(self.rank(form) is not None for form in forms)

    def is_usual_name(self, base: str, written: str) -> bool:
        """Whether the list has a name's base, and has it about as often as the written form."""
        rank = self.rank(base, True)
        return rank is not None and rank < _limit(self.rank(written, True), _MOST_RARER_THAN_CASE)

    def lacks_singular(self, plural: str) -> bool:
        """Whether a plural could have a singular, and the list has none of those that it could."""
        guesses = self.guesses[plural]
        is_listed = any(self.rank_of_noun(guess) is not None for guess in guesses)
        return bool(guesses) and not is_listed and plural not in self.grammar.invariable

    def _of_noun(self, word: str, lemma: str, is_plural: bool) -> str:
        if self._word_list is None:
            return lemma
        if self._is_marked(word) and (lemma == word or not is_plural):
            return word
        if sure := bases_by(word, self.grammar.sure_inflections):
            return sure[0]
        if lemma == word and not is_plural:
            return word
        cuts, most_rarer = (
            self._last_parts(word),
            _MOST_RARER if is_plural else _MOST_RARER_THAN_CASE,
        )
        for cut in cuts:
            first, last = word[:cut], word[cut:]
            rank = self.rank_of_noun(last)
            if last in self.grammar.invariable:
                return word
            if rank is None and cut != cuts[0]:
                continue
            # "Garten" is a noun of its own, so only a commoner word can be its base.
            rarest = (rank or 0) if self._is_marked(last) else _limit(rank, most_rarer)
            if base := self._listed_base(word, lemma, cut, min(rarest, RARE)):
                return first + base
            if rank is not None and rank < RARE:
                break
        rarest = _limit(self.rank_of_noun(word[cuts[0] :]), _MOST_RARER_THAN_CASE)
        base = self._listed_base(word, lemma, cuts[0], rarest)
        return word[: cuts[0]] + base if base else word

    def _listed_base(self, word: str, lemma: str, cut: int, rarest: float) -> str | None:
        """Returns the likeliest base of a word's part from `cut` on, among those above a rank."""
        last = word[cut:]
        predicted = lemma[cut:] if lemma.startswith(word[:cut]) else last
        ranks = {
            form: rank / (_LEMMA_FAVOUR if form == predicted else 1)
            for form in (predicted, *self.guesses[last])
            if form != last and (rank := self.rank_of_noun(form)) is not None and rank < rarest
        }
        return min(ranks, key=ranks.__getitem__, default=None)

    def _is_marked(self, noun: str) -> bool:
        """Whether the list has the noun with an ending that only a base takes: "Wagens"."""
        marked = (noun + ending for ending in self.grammar.base_marks)
        return any(self.rank_of_noun(form) is not None for form in marked)

    def _last_parts(self, word: str) -> Sequence[int]:
        """Returns where a word's inflected part could start, the longest part first."""
        start = word.rfind("-") + 1
        if not self.grammar.solid_compounds:
            return [start]
        inner = range(start + _SHORTEST_FIRST, len(word) - SHORTEST_PART)
        return [start, *(cut for cut in inner if self._could_lead(word[start:cut], word[cut:]))]

    def _could_lead(self, first: str, last: str) -> bool:
        """Whether a word divides so. A short last part needs a first part that is listed."""
        forms = (first, first[:-1], first + "e", first + "en")
        return len(last) > _SHORT or any(self.rank_of_noun(form) is not None for form in forms)

    def gender(self, noun: str, morphology: int) -> str:
        """Returns the gender of a noun's base: by its ending, or else as the tagger saw it."""
        by_ending = (name for name, ends in self.grammar.genders.items() if noun.endswith(ends))
        return next(by_ending, _GENDERS.get(morphology & sum(_GENDERS), ""))

    def of_adjective(self, written: str, gender: str) -> str | None:
        """Returns an adjective as it stands with a singular noun, or None if that is not known."""
        rules = self.grammar.agreement.get(gender) or self.grammar.agreement.get("any")
        if rules is None or (gender == "plural" and gender not in self.grammar.agreement):
            return None
        first, hyphen, last = written.rpartition("-")
        forms = [form.lower() for form in bases_by(last, rules)] or [last.lower()]
        ranks = {form: rank for form in forms if (rank := self.rank(form)) is not None}
        # Where the rules leave no choice, the form is as sure as the written one.
        if not ranks and len(forms) > 1:
            return None
        return first.lower() + hyphen + min(ranks or forms, key=lambda form: ranks.get(form, 0))


def _limit(rank: int | None, factor: int) -> float:
    """Returns the rank that a base must stay above, given that of its inflected form."""
    return inf if rank is None else factor * (rank + _COMMON)
