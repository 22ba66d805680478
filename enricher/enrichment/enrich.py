"""Extraction in which one document's fault costs the others nothing."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from enricher.enrichment.profile import Text
from enricher.results import Extraction

if TYPE_CHECKING:
    from enricher.extractor import Extractor

Watchdog = Callable[[], AbstractContextManager[None]]


def extract_isolated(
    extractor: "Extractor", texts: Sequence[Text], watchdog: Watchdog = nullcontext
) -> list[Extraction]:
    """A document that makes extraction raise is `failed`, with the error as its reason."""
    try:
        with watchdog():
            return extractor.extract_many([t.values for t in texts], [t.language for t in texts])
    except Exception as error:
        if len(texts) == 1:
            return [Extraction("failed", None, reason=f"Extraction raised {error!r}")]
    return [extract_isolated(extractor, [text], watchdog)[0] for text in texts]
