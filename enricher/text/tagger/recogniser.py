"""Names by a spaCy model's own recogniser, for the languages that our tagger does not cover."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc

from enricher.errors import MissingModelError
from enricher.name_types import NameType
from enricher.text.tagger.spacy_tagger import parts
from enricher.text.tokens import Tokens

# The type of each label that spaCy's models give to names, in any language.
TYPES = {
    **dict.fromkeys(("PERSON", "PER", "PRS", "PS", "persName"), NameType.PERSON),
    **dict.fromkeys(("ORG", "ORGANIZATION", "GPE_ORG", "OG", "orgName"), NameType.ORGANIZATION),
    **dict.fromkeys(("GPE", "LOC", "FAC", "FACILITY", "GPE_LOC", "LC"), NameType.PLACE),
    **dict.fromkeys(("placeName", "geogName"), NameType.PLACE),
}


class Recogniser:
    """The `ner` component of a spaCy model, which runs only if entities are asked for."""

    def __init__(self, folder: Path) -> None:
        settings = spacy.util.load_config(folder / "config.cfg")
        if "ner" not in settings["nlp"]["pipeline"]:
            raise MissingModelError(
                f"The model in {folder} recognises no names. Use another, or leave --entities out."
            )
        shares = "Listener" in str(settings["components"]["ner"])
        needed = {"ner", "tok2vec", "transformer"} if shares else {"ner"}
        self._nlp = spacy.load(folder, exclude=sorted({*settings["nlp"]["pipeline"]} - needed))

    def __call__(self, tokens: Tokens) -> Tokens:
        """Returns the tokens with their names marked."""
        words = list(tokens.words)
        name_type, opens_name = np.zeros(len(words), np.uint8), np.zeros(len(words), np.bool_)
        spaced = (np.diff(tokens.offsets) > list(map(len, words))).tolist()
        for start, end in parts(words, "\n"):
            with self._nlp.memory_zone():
                doc = self._nlp(Doc(self._nlp.vocab, words[start:end], spaced[start:end]))
                for entity in doc.ents:
                    if entity.label_ in TYPES:
                        name_type[start + entity.start : start + entity.end] = TYPES[entity.label_]
                        opens_name[start + entity.start] = True
        return replace(tokens, name_type=name_type, opens_name=opens_name)
