"""Keeps what themes are found from while the collection is read, and then finds them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import numpy as np

from enricher.arrays import Floats
from enricher.batching import batched
from enricher.errors import UsageError
from enricher.forking import spread
from enricher.keys.lexicon import Lexicon
from enricher.learning.themes.dividing import (
    centres_of,
    divide,
    links_of,
    points_of,
    sample_vectors,
    term_table,
    without_twins,
)
from enricher.learning.themes.identity import Found, heirs, named
from enricher.learning.themes.label_keys import LabelKeys
from enricher.learning.themes.labels import Labeller
from enricher.learning.themes.refining import with_mixtures_split, without_stock
from enricher.learning.themes.sample import Sample, Sampled
from enricher.learnt import LearntKeys
from enricher.options import AUTO_THEMES, MAX_THEMES, NO_THEMES, Options
from enricher.subjects.encoders.choice import available_folder, recorded
from enricher.subjects.encoders.openings import are_short, load_encoder, opening_vectors
from enricher.subjects.themes.centres import NO_THEME, Centres
from enricher.subjects.themes.stored import LanguageThemes, read_themes, theme_labels, to_json
from enricher.subjects.themes.terms import Terms, joined
from enricher.threads import one_thread
from enricher.types import Json

# The most themes that are found unless a user asks for more.
MOST_THEMES = 40
# A language with fewer documents than this gets no themes.
LEAST_DOCUMENTS = 50
# The most terms that are stored, for all languages together. Each takes about eight bytes.
_MOST_TERMS = 20_000
# One process encodes about so many characters at a time, which takes a tenth of a second or two.
_CHARACTERS_ENCODED_AT_ONCE = 4000


class _Division(NamedTuple):
    """One language's themes, before they have their ids and labels."""

    language: str
    encoder: str
    centres: Centres
    basis: str
    themes: Sequence[Found]


class ThemeSurvey:
    """Reads documents of any language. `wanted` is a number of themes, or `AUTO_THEMES`."""

    def __init__(self, options: Options, wanted: int | str) -> None:
        if wanted != AUTO_THEMES and not (type(wanted) is int and 2 <= wanted <= MAX_THEMES):
            raise UsageError(
                f"themes is {wanted!r}. Use {AUTO_THEMES}, {NO_THEMES}, "
                f"or a number from 2 to {MAX_THEMES}."
            )
        self._encoder, self._sample = options.encoder, Sample()
        self._wanted = wanted if isinstance(wanted, int) else None
        self._earlier: Mapping[str, LanguageThemes] = {}
        self._earlier_labels: Mapping[str, str] = {}
        with suppress(UsageError):  # Learning again is the remedy for damaged themes.
            self._earlier = read_themes(options.themes or {})
            self._earlier_labels = theme_labels(options.themes or {})

    def add(self, documents: Sequence[Sampled], lexicon: Lexicon) -> None:
        """Takes some documents in the lexicon's language."""
        self._sample.add(documents, lexicon)

    def themes(self, keys: Mapping[str, LearntKeys]) -> Json:
        """Returns the themes as they are stored. `keys` is what was learnt of each language."""
        with one_thread():
            divisions = list(self._divisions(keys))
        names = named([theme for each in divisions for theme in each.themes], self._earlier_labels)
        languages = {}
        for language, encoder, centres, basis, themes in divisions:
            if kept := [theme for theme in themes if theme in names]:
                ids = [names[theme].id for theme in kept]
                centres = centres.only([theme.number for theme in kept])
                languages[language] = LanguageThemes(ids, encoder, centres, basis)
        return to_json(dict(names.values()), languages)

    def _divisions(self, keys: Mapping[str, LearntKeys]) -> Iterator[_Division]:
        """Yields each language's themes. The languages share the room by their sizes."""
        samples = [each for each in self._sample.by_language() if len(each) >= LEAST_DOCUMENTS]
        room = self._wanted or MOST_THEMES
        samples = samples[:room]
        left = total = sum(map(len, samples))
        # The smallest go first, and leave the room that they do not need to the larger.
        for larger, documents in reversed(list(enumerate(samples))):
            most = min(max(1, round(room * len(documents) / left)), room - larger)
            learnt, most_terms = keys[documents[0].language], _MOST_TERMS * len(documents) // total
            if division := self._division(documents, learnt, most, most_terms):
                room -= len(division.themes)
                yield division
            left -= len(documents)

    def _division(
        self, documents: Sequence[Sampled], learnt: LearntKeys, most: int, most_terms: int
    ) -> _Division | None:
        """Returns the themes of one language's documents, unless they have too little in common."""
        language, terms = documents[0].language, joined([each.terms for each in documents])
        lexicon, table = self._sample.lexicons[language], term_table(terms, most_terms)
        if not len(table.checksums):
            return None
        is_short = are_short([each.size for each in documents])
        folder = available_folder(self._encoder, language) if is_short else None
        encoder = recorded(folder, language) if folder else ""
        encoded = _encoded(folder, [each.opening for each in documents])
        vectors = sample_vectors(terms, table, lexicon.vectors, encoded)
        points = points_of(vectors)
        earlier, before = self._earlier.get(language), np.full(len(documents), NO_THEME)
        if earlier:
            # Their encoder may be gone, and then they are assigned by words alone.
            usable = encoded if earlier.encoder == encoder else encoded[:, :0]
            before, _ = earlier.centres.choose(
                sample_vectors(terms, earlier.centres.table, lexicon.vectors, usable)
            )
        keys = LabelKeys([each.mentions for each in documents], terms, learnt, lexicon)
        basis = _digest(terms, encoder, most, self._wanted)
        if earlier and earlier.basis == basis:
            centres, owners = earlier.centres, before  # So learning again rewrites no document.
        else:
            least = most if self._wanted else 1
            links = links_of(points, before, is_short, least)
            members = without_stock(divide(links, points, least, most), vectors.terms)
            if members.max() < 0:
                return None
            if not self._wanted:
                members = without_twins(members, vectors, table)
                members = with_mixtures_split(members, links, keys, most)
            centres = centres_of(members, vectors, table)
            owners, _ = centres.choose(vectors)
        heir_of = heirs(before, owners)
        inherited = {new: earlier.ids[old] for new, old in heir_of.items()} if earlier else {}
        labeller = Labeller(keys, owners, points, centres.words.themes, lexicon)
        themes = []
        for number, size in sorted(Counter(owners[owners != NO_THEME].tolist()).items()):
            id = inherited.get(number)
            labels = labeller.labels(number, self._earlier_labels[id] if id else None)
            themes.append(Found(language, number, size, labels, id))
        return _Division(language, encoder, centres, basis, themes)


def _encoded(folder: Path | None, openings: Sequence[str]) -> Floats:
    """Returns the openings' vectors, which take most of the time for short texts."""
    if folder is None:
        return opening_vectors(None, openings)
    load_encoder(folder)
    parts = batched(openings, len, 0, _CHARACTERS_ENCODED_AT_ONCE)
    return np.concatenate(list(spread(partial(opening_vectors, folder), parts)))


def _digest(terms: Terms, *choices: object) -> str:
    """Returns a hash of all that themes are found from."""
    parts = (repr(choices).encode(), *(column.tobytes() for column in terms))
    return blake2b(b"".join(parts), digest_size=8).hexdigest()
