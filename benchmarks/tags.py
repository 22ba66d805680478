"""How many parts of speech equal spaCy's, where we run one of its models in our own way."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks import corpora
from benchmarks.contenders import stock_tagger
from benchmarks.figures import Figure
from benchmarks.processes import in_fresh_process
from enricher.text.clean.passages import passages
from enricher.text.models import LANGUAGE_NAMES, spacy_folder
from enricher.text.tokens import Pos

WORDS_OF_A_KIND = 6000
TARGET = 0.999


def run(data: Path, quick: bool) -> Iterator[Figure]:
    for language in corpora.KINDS:
        yield from figures(data, language, quick)


def figures(data: Path, language: str, quick: bool) -> Iterator[Figure]:
    kinds = corpora.KINDS[language]
    texts = [
        text
        for kind in list(kinds)[: 2 if quick else None]
        for text in corpora.take(
            corpora.texts(data, language, kind), 1000 if quick else WORDS_OF_A_KIND
        )
    ]
    same, coinciding = in_fresh_process(_agreement, language, texts)
    what = f"parts of speech equal to spaCy's, {LANGUAGE_NAMES[language]}"
    yield Figure(
        f"{what}, on the same tokens",
        f"at least {TARGET:.1%}",
        _share(same),
        same[True] >= TARGET * same.total(),
    )
    # We keep compounds whole, which changes what the tagger sees around a token too.
    yield Figure(f"{what}, where its own tokens coincide", "", _share(coinciding), None)


def _share(equal: Counter[bool]) -> str:
    return f"{equal[True] / equal.total():.2%} of {equal.total():,} tokens"


def _agreement(language: str, texts: Sequence[str]) -> tuple[Counter[bool], Counter[bool]]:
    from enricher.text.tagger.model import split_passages
    from enricher.text.tagger.spacy_model import load_spacy_model
    from enricher.text.tagger.spacy_tagger import SpacyTagger
    from enricher.text.tagger.tuned_tagger import TunedTagger

    model, nlp = load_spacy_model(spacy_folder(language)), stock_tagger(language)
    assert isinstance(model.tagger, TunedTagger), "spaCy would be compared with itself"
    stock = SpacyTagger(nlp)
    same: Counter[bool] = Counter()
    coinciding: Counter[bool] = Counter()
    with threadpool_limits(1):
        for clean in (list(passages(text)) for text in texts):
            ours = model.tag([clean])
            (theirs,) = stock([split_passages(model.split, clean)])
            same.update((ours.pos == theirs.pos).tolist())
            tags = dict(zip(zip(ours.offsets, ours.words, strict=False), ours.pos, strict=True))
            coinciding.update(
                Pos(tags[token.idx, token.text]).name == token.pos_
                for token in nlp(ours.text)
                if (token.idx, token.text) in tags
            )
    return same, coinciding
