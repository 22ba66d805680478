"""Our methods and their peers, each as a function that takes raw texts through all its work."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from enricher.errors import EnricherError
from enricher.text import models  # Not its names: the release's process imports this file too.

Contender = Callable[[Sequence[str]], object]

SPACY, YAKE, PYTEXTRANK = "spaCy", "YAKE", "pytextrank"
_TAGGING = {"tok2vec", "tagger", "morphologizer", "attribute_ruler"}
_TOP = 10


def require_peers() -> None:
    if not (find_spec("yake") and find_spec("pytextrank")):
        raise EnricherError("The peers are missing. Run: make bench, or pip install -e '.[bench]'")


def contender(name: str, language: str) -> Contender:
    """A peer, or one of our methods. Only ours must detect the language."""
    peers = {SPACY: _spacy, YAKE: _yake, PYTEXTRANK: _pytextrank}
    if name in peers:
        return peers[name](language)
    from enricher import Extractor

    extractor = Extractor(method=name, top=_TOP, languages=[language])
    extractor.load()
    return extractor.extract_many


def stock_tagger(language: str) -> Any:
    """spaCy's model, with only the components that give parts of speech."""
    import spacy

    folder = models.spacy_folder(language)
    components = spacy.util.load_config(folder / "config.cfg")["components"]
    return spacy.load(folder, exclude=sorted(set(components) - _TAGGING))


def _spacy(language: str) -> Contender:
    nlp = stock_tagger(language)
    return lambda texts: deque(nlp.pipe(texts), maxlen=0)


def _yake(language: str) -> Contender:
    import yake

    extractor = yake.KeywordExtractor(lan=language, top=_TOP)
    return lambda texts: [extractor.extract_keywords(text) for text in texts]


def _pytextrank(language: str) -> Contender:
    """Its default method on the whole model, whose parser, lemmas and entities it reads."""
    import spacy

    # Importing it registers the component, and prints a line that would break the table.
    with redirect_stdout(None):
        import_module("pytextrank")
    nlp = spacy.load(models.spacy_folder(language))
    nlp.add_pipe("textrank")
    return lambda texts: [doc._.phrases[:_TOP] for doc in nlp.pipe(texts)]
