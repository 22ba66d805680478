"""`Extractor`, the public face of extraction. `stages.py` shows the way that a text takes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from enricher.extraction.explanation import explained
from enricher.extraction.offsets import offsets_of
from enricher.learning.counting import count_words
from enricher.learning.learn import learn
from enricher.methods import DEFAULT_METHOD
from enricher.options import AUTO_ENCODER, AUTO_THEMES, Options, Vocabulary
from enricher.results import Extraction, Offset
from enricher.stages import Stages
from enricher.text.documents import Text, grouped
from enricher.threads import one_thread
from enricher.types import Json


class Extractor:
    """Finds a document's keyphrases. Safe to share between threads, which take turns.

    Raises `MissingModelError` at once if a language's model is not installed, but loads each
    model only when a text needs it.

    `scorer` is the JSON that `enricher train` writes. Languages that it lacks use the shipped one.

    TF-IDF takes its `counts` from `count_words`. Without them every word is equally rare, so
    phrases are ranked by their words' counts in the text alone.

    `learnt` is what `learn` returns, and `taxonomy` what `read_taxonomy` does.
    """

    def __init__(
        self,
        *,
        method: str = DEFAULT_METHOD,
        selection: str = "first",
        top: int = 10,
        language: str = "auto",
        languages: Sequence[str] = (),
        vocabulary: Vocabulary | None = None,
        scorer: Mapping[str, Any] | None = None,
        counts: Mapping[str, Any] | None = None,
        learnt: Mapping[str, Any] | None = None,
        entities: bool = False,
        taxonomy: Mapping[str, Any] | None = None,
        encoder: str | Path = AUTO_ENCODER,
    ) -> None:
        listed = (languages,) if isinstance(languages, str) else tuple(languages)
        vocabulary = vocabulary or Vocabulary()
        shaping = (method, selection, top, language, listed, vocabulary, scorer, counts, learnt)
        self.stages = Stages(Options(*shaping, entities, taxonomy, str(encoder)))
        self.options = self.stages.options

    @classmethod
    def from_options(cls, options: Options) -> "Extractor":
        return cls(**{field.name: getattr(options, field.name) for field in fields(options)})

    def load(self) -> None:
        """Loads every model now, so that processes forked afterwards share them."""
        self.stages.load()

    def extract(self, text: Text, language: str | None = None) -> Extraction:
        """Returns the result for one document: a string, or its field values in order.

        `language`, as a field states it, overrides detection unless it is blank or unknown.
        """
        return self.extract_many([text], [language])[0]

    def extract_many(
        self, texts: Iterable[Text], languages: Iterable[str | None] | None = None
    ) -> list[Extraction]:
        """Returns each document's result, in order, and the same as `extract` gives for it."""
        groups = grouped(self.stages.clean(texts, languages))
        return [outcome.extraction for group in groups for outcome in self.stages.run(group)]

    def explain(self, text: Text, language: str | None = None) -> Json:
        """Returns what `extract` finds, as JSON, with each phrase's reasons and the topics' graph.

        `topics` and `edges` hold the best of a long text's, and are empty for a method with none.
        """
        ((extraction, ranking),) = self.stages.run(list(self.stages.clean([text], [language])))
        with one_thread():
            return explained(extraction.to_json() | {"method": self.options.method}, ranking)

    def offsets(
        self, text: Text, language: str | None = None, *, within: Sequence[str] | None = None
    ) -> dict[str, list[Offset]]:
        """Returns each keyphrase's places in the text as it was given, by its key.

        A place counts whatever form it has, such as a plural, a surname or a merged phrase. If the
        text was put together from other strings, `within` has the places refer to those.
        """
        ((extraction, ranking),) = self.stages.run(list(self.stages.clean([text], [language])))
        values = within or ([text] if isinstance(text, str) else text)
        keys = [each.key for each in extraction.keyphrases]
        return offsets_of(ranking, keys, values) if ranking else {}

    def count_words(
        self, texts: Iterable[Text], languages: Iterable[str | None] | None = None
    ) -> Json:
        """Returns a corpus's `counts` for TF-IDF, as plain JSON. The texts are read one by one."""
        return count_words(self.stages, texts, languages)

    def learn(
        self,
        texts: Iterable[Text],
        languages: Iterable[str | None] | None = None,
        *,
        subjects: bool = True,
        themes: int | str = AUTO_THEMES,
        tags: Iterable[Sequence[str]] | None = None,
    ) -> Json:
        """Returns a collection's boilerplate, shared keys, subjects and themes, as plain JSON.

        The texts are read once. Give them in random order, as the first must be a fair sample.

        Subjects are drafted unless the extractor has a taxonomy, or `subjects` is false. `tags` has
        each text's tags, or none, and makes those the subjects. `themes` is how many to look for,
        "auto" or "none". Subjects and themes keep their ids from the extractor's `learnt`.
        """
        return learn(self.options, texts, languages, subjects, themes, tags).to_json()
