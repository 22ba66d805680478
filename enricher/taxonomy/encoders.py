"""Which sentence encoder a language uses, and where it is kept. It imports no encoder's library."""

import logging
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from enricher.cache import cache_folder
from enricher.errors import MissingModelError
from enricher.options import (
    ALL_ENCODERS,
    AUTO_ENCODER,
    NAMED_ENCODERS,
    NO_ENCODER,
    OWN_ENCODERS,
    Options,
)
from enricher.taxonomy.concepts import taxonomy_of

log = logging.getLogger(__name__)

ENGLISH, MULTILINGUAL = "all-MiniLM-L6-v2", "paraphrase-multilingual-MiniLM-L12-v2"
MODEL, TOKENIZER = "model.onnx", "tokenizer.json"
_INSTEAD = f"Or assign subjects by their labels alone, with --encoder {NO_ENCODER}."


def has_libraries() -> bool:
    return all(
        map(find_spec, ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers"))
    )


def usual_folder(language: str) -> Path:
    return cache_folder() / "encoders" / (ENGLISH if language == "en" else MULTILINGUAL)


def model_file(folder: Path) -> Path | None:
    """A folder's ONNX model, which Hugging Face keeps in `onnx/`. The plainest name comes first."""
    return min((*folder.glob("*.onnx"), *folder.glob("onnx/*.onnx")), default=None)


def _is_installed(folder: Path) -> bool:
    return bool(model_file(folder)) and (folder / TOKENIZER).is_file()


def resolve_encoder(options: Options) -> Options:
    """The options with `auto` decided by training or what is installed, so that workers agree."""
    if options.taxonomy is None or options.encoder != AUTO_ENCODER:
        return options
    own = taxonomy_of(options.taxonomy).among(options.languages)
    others = [each for each in options.languages if each not in own]
    trained = options.taxonomy.get("trained", {})
    if used := [trained[each]["encoder"] for each in others if each in trained]:
        return replace(options, encoder=ALL_ENCODERS if any(used) else OWN_ENCODERS)
    bare = [each for each in others if not _is_installed(usual_folder(each))]
    for code in bare:
        log.warning(
            "Documents in %s get subjects by labels alone. For meaning too, run `enricher models "
            "install %s`, and then pass --encoder %s.",
            *(code, code, AUTO_ENCODER),
        )
    return replace(options, encoder=OWN_ENCODERS if bare else ALL_ENCODERS)


def encoder_folders(options: Options) -> dict[str, Path]:
    """The encoder of each language that has one. Raises MissingModelError if it cannot load."""
    if options.taxonomy is None or options.encoder == NO_ENCODER:
        return {}
    if not has_libraries():
        raise MissingModelError(
            "Subjects by meaning need the extra `meaning`. Run: pip install "
            f"'keyphrase-enricher[meaning]', and then `enricher models install CODE`. {_INSTEAD}"
        )
    is_usual, found = options.encoder in NAMED_ENCODERS, {}
    own = taxonomy_of(options.taxonomy).among(options.languages)
    for code in own if options.encoder in (AUTO_ENCODER, OWN_ENCODERS) else options.languages:
        folder = found[code] = usual_folder(code) if is_usual else Path(options.encoder)
        if not _is_installed(folder):
            raise MissingModelError(
                f"The encoder {folder.name} is not installed. Run: enricher models install {code}. "
                f"{_INSTEAD}"
                if is_usual
                else f"The encoder's folder {folder} lacks {MODEL} or {TOKENIZER}. Put them there."
            )
    return found
