"""The themes that were learnt, as a profile stores them.

`labels` has each theme's id and label, the largest first. `languages` has, for each language, its
themes' ids, the encoder that they were found with, and their centres as packed arrays.
"""

import io
import zipfile
import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from enricher.errors import UsageError
from enricher.subjects.themes.centres import Centres, Middles
from enricher.subjects.themes.vectors import TermTable, unit
from enricher.types import Json

FORMAT = 1
# A direction is stored as whole numbers up to this one, which take a byte each.
_STEPS = 127


class LanguageThemes(NamedTuple):
    """One language's themes. `encoder` is as `encoders.choice` records it, or empty for none."""

    ids: Sequence[str]
    encoder: str
    centres: Centres
    # A hash of the documents and the options that they were found from.
    basis: str = ""


def theme_labels(stored: Mapping[str, Any]) -> dict[str, str]:
    """Returns each theme's label by its id, the largest theme first."""
    return dict(stored["labels"])


def to_json(labels: Mapping[str, str], languages: Mapping[str, LanguageThemes]) -> Json:
    """Returns the themes as they are stored. `labels` are by id, the largest theme first."""
    return {
        "format": FORMAT,
        "labels": [[id, label] for id, label in labels.items()],
        "languages": {
            language: each._asdict() | {"ids": list(each.ids), "centres": _packed(each.centres)}
            for language, each in languages.items()
        },
    }


def read_themes(stored: Mapping[str, Any]) -> dict[str, LanguageThemes]:
    """Returns each language's themes. Raises UsageError unless `to_json` wrote them."""
    try:
        if stored["format"] == FORMAT:
            labels = theme_labels(stored)
            found = {
                language: LanguageThemes(**{**each, "centres": _unpacked(each["centres"])})
                for language, each in stored["languages"].items()
            }
            if all(
                labels.keys() >= set(ids) and len(ids) == centres.terms.shape[1]
                for ids, _, centres, _ in found.values()
            ):
                return found
    except (
        *(AttributeError, EOFError, LookupError, TypeError, ValueError),
        *(zipfile.BadZipFile, zlib.error),
    ):
        pass
    raise UsageError(
        "The themes that were learnt are damaged, or come from a later release. Learn again, with "
        "Extractor.learn or with: enricher learn INDEX"
    )


def as_stored(centres: Centres) -> Centres:
    """Returns the centres as they are read back, which is a little less exact."""
    return _unpacked(_packed(centres))


def _packed(centres: Centres) -> str:
    def in_steps(rows: Any) -> Any:
        largest = np.abs(rows).max(axis=1, keepdims=True, initial=1e-9)
        return np.rint(rows * (_STEPS / largest)).astype(np.int8)

    packed = io.BytesIO()
    np.savez_compressed(
        packed,
        documents=centres.table.documents,
        checksums=centres.table.checksums,
        holders=centres.table.holders,
        terms=in_steps(centres.terms.T),
        words_mean=centres.words.mean,
        words=in_steps(centres.words.themes),
        encoded_mean=centres.encoded.mean,
        encoded=in_steps(centres.encoded.themes),
        floors=centres.floors,
    )
    return b64encode(packed.getvalue()).decode()


@lru_cache(16)
def _unpacked(packed: str) -> Centres:
    with np.load(io.BytesIO(b64decode(packed))) as arrays:
        terms, words, encoded = (
            unit(arrays[view].astype(np.float32)) for view in ("terms", "words", "encoded")
        )
        return Centres(
            TermTable(int(arrays["documents"]), arrays["checksums"], arrays["holders"]),
            np.ascontiguousarray(terms.T),
            Middles(arrays["words_mean"], words),
            Middles(arrays["encoded_mean"], encoded),
            tuple(arrays["floors"].tolist()),
        )
