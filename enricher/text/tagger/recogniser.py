"""Names by a spaCy model's own recogniser, for the languages that our tagger does not cover."""

from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc

from enricher.arrays import Codes
from enricher.errors import MissingModelError
from enricher.text.tagger.spacy_tagger import parts
from enricher.text.tokens import NameType, Tokens

# As the models of all languages spell them.
TYPES = {
    **dict.fromkeys(("PERSON", "PER", "PRS", "PS", "persName"), NameType.PERSON),
    **dict.fromkeys(("ORG", "ORGANIZATION", "GPE_ORG", "OG", "orgName"), NameType.ORGANIZATION),
    **dict.fromkeys(("GPE", "LOC", "FAC", "FACILITY", "GPE_LOC", "LC"), NameType.PLACE),
    **dict.fromkeys(("placeName", "geogName"), NameType.PLACE),
}


class Recogniser:
    def __init__(self, folder: Path) -> None:
        settings = spacy.util.load_config(folder / "config.cfg")
        if "ner" not in settings["nlp"]["pipeline"]:
            raise MissingModelError(
                f"The model in {folder} recognises no names. Use another, or leave --entities out."
            )
        shares = "Listener" in str(settings["components"]["ner"])
        needed = {"ner", "tok2vec", "transformer"} if shares else {"ner"}
        self._nlp = spacy.load(folder, exclude=sorted({*settings["nlp"]["pipeline"]} - needed))

    def __call__(self, tokens: Tokens) -> Codes:
        """Each token's place in a name, as in `Tokens.names`."""
        names, words = np.zeros(len(tokens.words), np.uint8), list(tokens.words)
        spaced = (np.diff(tokens.starts) > [len(each) for each in words]).tolist()
        for start, end in parts(words, "\n"):
            with self._nlp.memory_zone():
                for each in self._nlp(
                    Doc(self._nlp.vocab, words[start:end], spaced[start:end])
                ).ents:
                    if kind := TYPES.get(each.label_):
                        names[start + each.start : start + each.end] = 2 * kind
                        names[start + each.start] -= 1
        return names
