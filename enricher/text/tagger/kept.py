"""Tags through the store that is in use, so that learning's sample is tagged only once."""

import json
from collections.abc import Sequence
from hashlib import blake2b
from operator import itemgetter

import numpy as np

from enricher.text.tagger.model import Tagger, TaggerOutput
from enricher.text.tagger.store import Record, in_use
from enricher.text.tokens import Token


def tag_once(
    tagger: Tagger, model: str, documents: Sequence[Sequence[Token]]
) -> list[TaggerOutput]:
    """Returns what the tagger of the named model says of each document."""
    store = in_use.get()
    if store is None or not (store.is_written or store.file.exists()):
        return tagger(documents)
    keys = [_key(model, tokens) for tokens in documents]
    if store.is_written:
        outputs = tagger(documents)
        store.write(dict(zip(keys, map(_record, outputs), strict=True)))
        return outputs
    kept = store.read(keys)
    others = [tokens for key, tokens in zip(keys, documents, strict=True) if key not in kept]
    tagged = iter(tagger(others) if others else ())
    return [
        _output(kept[key], len(tokens)) if key in kept else next(tagged)
        for key, tokens in zip(keys, documents, strict=True)
    ]


def _key(model: str, tokens: Sequence[Token]) -> bytes:
    words = "\0".join([model, *map(itemgetter(0), tokens)]).encode(errors="surrogatepass")
    return blake2b(words + bytes(map(itemgetter(1), tokens)), digest_size=16).digest()


def _record(output: TaggerOutput) -> Record:
    pos, morphology, lemma, name_labels = output
    codes = np.array(
        [each for each in (pos, morphology, name_labels) if each is not None], np.uint8
    )
    return codes.tobytes(), json.dumps(list(map(lemma, range(len(pos))))) if lemma else None


def _output(record: Record, length: int) -> TaggerOutput:
    codes, lemmas = record
    pos, morphology, *name_labels = np.frombuffer(codes, np.uint8).reshape(-1, length)
    lemma = json.loads(lemmas).__getitem__ if lemmas else None
    return TaggerOutput(pos, morphology, lemma, *name_labels)
