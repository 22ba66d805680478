"""Which sentence encoder a language uses, and where it is kept. It imports no encoder's library."""

import logging
import re
from dataclasses import replace
from functools import lru_cache
from hashlib import file_digest, sha256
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
from enricher.subjects.concepts import taxonomy_of

log = logging.getLogger(__name__)

ENGLISH, MULTILINGUAL = "all-MiniLM-L6-v2", "paraphrase-multilingual-MiniLM-L12-v2"
MODEL, TOKENIZER = "model.onnx", "tokenizer.json"
# These give an encoder's window and pooling. A folder may lack them.
SENTENCE_SETTINGS, TOKENIZER_SETTINGS = "sentence_bert_config.json", "tokenizer_config.json"
POOLING = "1_Pooling/config.json"
# How a profile names a folder: its path, and the digest of the encoder that it held at the time.
_PINNED = re.compile(r"(?P<folder>.*?)(@(?P<digest>[0-9a-f]{16}))?", re.DOTALL)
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


def encoder_digest(folder: Path) -> str:
    """Returns a hash of the files that decide an encoder's vectors."""
    model = model_file(folder) or folder / MODEL
    # A large model keeps its weights in a second file, whose name starts with the model's.
    weights = sorted(each for each in model.parent.iterdir() if each.name.startswith(model.name))
    others = (folder / name for name in (TOKENIZER, SENTENCE_SETTINGS, TOKENIZER_SETTINGS, POOLING))
    hashed = sha256()
    for file in filter(Path.is_file, (*weights, *others)):
        found = file.stat()
        try:
            hashed.update(_file_digest(file, found.st_size, found.st_ctime_ns))
        except OSError as error:
            raise MissingModelError(
                f"The encoder's file {file} cannot be read: {error.strerror}. Allow reading it."
            ) from None
    return hashed.hexdigest()[:16]


@lru_cache(64)
def _file_digest(file: Path, size: int, changed_at: int) -> bytes:
    """The size and the time only tell a changed file from the one in the cache."""
    with file.open("rb") as opened:
        return file_digest(opened, "sha256").digest()


def encoder_name(folder: Path) -> str:
    """Returns what training records of its encoder. A user's folder is known by its files too."""
    is_usual = folder.name in (ENGLISH, MULTILINGUAL)
    return folder.name if is_usual else f"{folder.name}@{encoder_digest(folder)}"


def _folder_and_digest(encoder: str) -> tuple[Path, str | None]:
    found = _PINNED.fullmatch(encoder)
    assert found
    return Path(found["folder"]), found["digest"]


def pinned_encoder(given: str, saved: str) -> str:
    """Returns what a profile stores for the encoder that a user has named.

    A folder gains the digest of its files, so that no worker can tag with other files unnoticed.
    """
    if given in (*NAMED_ENCODERS, saved):
        return given
    folder, _ = _folder_and_digest(given)
    if _is_installed(folder):
        return f"{folder}@{encoder_digest(folder)}"
    # A machine that only watches need not have the folder.
    return saved if folder == _folder_and_digest(saved)[0] else given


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
    if options.encoder not in NAMED_ENCODERS:
        return dict.fromkeys(options.languages, _checked_folder(options.encoder))
    codes = options.languages
    if options.encoder != ALL_ENCODERS:
        codes = tuple(taxonomy_of(options.taxonomy).among(codes))
    found = {code: usual_folder(code) for code in codes}
    for code, folder in found.items():
        if not _is_installed(folder):
            raise MissingModelError(
                f"The encoder {folder.name} is not installed. Run: enricher models install {code}. "
                f"{_INSTEAD}"
            )
    return found


def _checked_folder(encoder: str) -> Path:
    folder, digest = _folder_and_digest(encoder)
    if not _is_installed(folder):
        raise MissingModelError(
            f"The encoder's folder {folder} is missing, or lacks {MODEL} or {TOKENIZER}. "
            "Put them there, or name their new place with --encoder."
        )
    if digest and digest != encoder_digest(folder):
        raise MissingModelError(
            f"The encoder in {folder} is not the one that the profile was saved with. Put that one "
            "there, or tag everything again with this one: enricher backfill INDEX --encoder FOLDER"
        )
    return folder
