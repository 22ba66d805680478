"""Labels sentences with spaCy's transformer models, a file at a time, so that it can resume."""

import gzip
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import spacy
import torch

from distillation.downloads import spacy_model
from enricher.text.tagger.labels import pos_and_morphology

# For parts of speech, and for names: the French transformer has no recogniser.
TEACHERS = {"en": ("en_core_web_trf",), "fr": ("fr_dep_news_trf", "fr_core_news_md")}
SENTENCES_A_FILE = 2000
_BATCH = 48
_FORMS = {"Fin": "VBZ", "Inf": "VB", "Part": "VBN"}

# curated-transformers asks for TorchScript, which PyTorch no longer has, and runs without it.
vars(torch.jit).setdefault("script", lambda plain: plain)


def label(language: str, work: Path, sentences: Sequence[tuple[str, str]], file: Path) -> None:
    torch.set_num_threads(1)
    first = _teachers(language, work)[0]
    pieces = first.get_pipe("transformer").model.get_ref("piece_encoder").predict
    # A batch is padded to its longest sentence.
    ordered = sorted(sentences, key=lambda each: len(pieces([first.make_doc(each[0])])[0].data))
    texts = [text for text, _ in ordered]
    read = [list(nlp.pipe(texts, batch_size=_BATCH)) for nlp in _teachers(language, work)]
    partial = file.with_suffix(".partial")
    with gzip.open(partial, "wt") as lines:
        for (text, source), tagged, named in zip(ordered, read[0], read[-1], strict=True):
            words = [(t.idx + len(t), *pos_and_morphology(t), _tag(t), t.lemma_) for t in tagged]
            names = [(each.start_char, each.end_char, each.label_) for each in named.ents]
            print(json.dumps([text, source, words, names]), file=lines)
    partial.rename(file)


def _tag(token: Any) -> str:
    """The Penn Treebank's tag, which for French is made up from a verb's form."""
    form = "".join(token.morph.get("VerbForm"))
    return _FORMS.get(form, "") if token.tag_ == "VERB" else str(token.tag_)


@cache
def _teachers(language: str, work: Path) -> list[Any]:
    first, *others = TEACHERS[language]
    nlp = spacy.load(spacy_model(work, first), exclude=["parser"])
    # Half-width numbers label four times as fast, on a processor that has them.
    for layer in transformer(nlp).curated_encoder.layers:
        layer.bfloat16()
        layer.register_forward_pre_hook(lambda _, given: (given[0].bfloat16(), *given[1:]))
        layer.register_forward_hook(lambda _, given, out: out.float())
    return [nlp, *(spacy.load(spacy_model(work, each), enable=["ner"]) for each in others)]


def transformer(nlp: Any) -> Any:
    """A pipeline's PyTorch module."""
    layers = nlp.get_pipe("transformer").model.walk()
    return next(shim._model for layer in layers for shim in layer.shims)
