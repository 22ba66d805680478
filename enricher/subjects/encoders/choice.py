"""Decides which encoder each language uses, from the option `encoder` and what is installed."""

import logging
import re
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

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
from enricher.subjects.encoders.folders import (
    MODEL,
    TOKENIZER,
    encoder_digest,
    is_installed,
    usual_folder,
)

log = logging.getLogger(__name__)

_LIBRARIES = ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers")
# How a profile names a folder: its path, and the digest of the encoder that it held at the time.
# A profile that version 0.1.0 stored has the path alone.
_PINNED = re.compile(r"(?P<folder>.*?)(@(?P<digest>[0-9a-f]{16}))?", re.DOTALL)
_OR_LABELS_ALONE = f"Or assign subjects by their labels alone, with --encoder {NO_ENCODER}."
_OR_WORDS_ALONE = f"Or assign themes by words alone, with --encoder {NO_ENCODER}."


def has_libraries() -> bool:
    """Returns whether the extra `meaning` is installed, without importing it."""
    return all(map(find_spec, _LIBRARIES))


def subjects_use_encoder(options: Options) -> bool:
    """Returns whether subjects are assigned by meaning. Those that learning made never are."""
    taxonomy = options.taxonomy
    return bool(taxonomy and options.encoder != NO_ENCODER and not taxonomy_of(taxonomy).is_learnt)


def resolve_encoder(options: Options) -> Options:
    """Returns the options with the encoder `auto` decided, so that all workers do the same.

    It becomes `all`, under which every language has an encoder, or `own`, under which only the
    taxonomy's own languages do. Training decides that if there was any, and else what is installed.
    """
    if not options.taxonomy or options.encoder != AUTO_ENCODER or not subjects_use_encoder(options):
        return options
    labelled = taxonomy_of(options.taxonomy).among(options.languages)
    unlabelled = [code for code in options.languages if code not in labelled]
    training = options.taxonomy.get("trained", {})
    if trained_with := [training[code]["encoder"] for code in unlabelled if code in training]:
        return replace(options, encoder=ALL_ENCODERS if any(trained_with) else OWN_ENCODERS)
    without_encoder = [code for code in unlabelled if not is_installed(usual_folder(code))]
    for code in without_encoder:
        log.warning(
            "Documents in %s get subjects by labels alone. For meaning too, run `enricher models "
            "install %s`, and then pass --encoder %s.",
            code,
            code,
            AUTO_ENCODER,
        )
    return replace(options, encoder=OWN_ENCODERS if without_encoder else ALL_ENCODERS)


def encoder_folders(options: Options) -> dict[str, Path]:
    """Returns the encoder's folder for each language whose subjects use one.

    Raises MissingModelError if an encoder or its libraries are not installed.
    """
    if not options.taxonomy or not subjects_use_encoder(options):
        return {}
    _check_libraries("Subjects by meaning need", _OR_LABELS_ALONE)
    if options.encoder not in NAMED_ENCODERS:
        return dict.fromkeys(options.languages, _checked_folder(options.encoder))
    codes = options.languages
    if options.encoder != ALL_ENCODERS:
        codes = tuple(taxonomy_of(options.taxonomy).among(codes))
    folders = {code: usual_folder(code) for code in codes}
    for code, folder in folders.items():
        if not is_installed(folder):
            raise MissingModelError(
                f"The encoder {folder.name} is not installed. Run: enricher models install {code}. "
                f"{_OR_LABELS_ALONE}"
            )
    return folders


def theme_folders(options: Options) -> dict[str, Path]:
    """Returns the encoder's folder for each language whose themes were found with one.

    Raises MissingModelError if it is missing or has changed, as the themes would then be others.
    """
    if options.themes is None or options.encoder == NO_ENCODER:
        return {}
    # The arrays' libraries are slow to import, and most commands do without them.
    from enricher.subjects.themes.stored import read_themes

    return {
        language: _recorded_folder(themes.encoder, language, options.encoder)
        for language, themes in read_themes(options.themes).items()
        if themes.encoder and language in options.languages
    }


def needed_folders(options: Options) -> set[Path]:
    """Returns the folders of all the encoders that tagging needs. Raises MissingModelError."""
    return {*encoder_folders(options).values(), *theme_folders(options).values()}


def available_folder(encoder: str, language: str) -> Path | None:
    """Returns the folder of the encoder that the option allows for a language, if it is installed.

    Raises MissingModelError only if the option names a folder that cannot be used.
    """
    if encoder in NAMED_ENCODERS:
        folder = usual_folder(language)
        return (
            folder if encoder != NO_ENCODER and is_installed(folder) and has_libraries() else None
        )
    _check_libraries("An encoder needs", f"Or do without, with --encoder {NO_ENCODER}.")
    return _checked_folder(encoder)


def recorded(folder: Path, language: str) -> str:
    """Returns what themes record of their encoder: a usual one's name, or a folder and digest."""
    if folder == usual_folder(language):
        return folder.name
    return f"{folder.absolute()}@{encoder_digest(folder)}"


def _recorded_folder(record: str, language: str, encoder: str) -> Path:
    """Returns the folder of the encoder that themes have recorded. Raises MissingModelError.

    A user's folder may have moved to the place that the option `encoder` names.
    """
    _check_libraries("The themes were found with an encoder, which needs", _OR_WORDS_ALONE)
    folder, digest = _folder_and_digest(record)
    if not digest:
        if is_installed(folder := usual_folder(language)):
            return folder
        raise MissingModelError(
            f"The themes were found with the encoder {record}, which is not installed. "
            f"Run: enricher models install {language}. {_OR_WORDS_ALONE}"
        )
    for place in (_folder_and_digest(encoder)[0], folder):
        if is_installed(place) and encoder_digest(place) == digest:
            return place
    raise MissingModelError(
        f"The themes were found with an encoder that is no longer in {folder}. Put it there, name "
        f"its new place with --encoder, or learn again. {_OR_WORDS_ALONE}"
    )


def _check_libraries(who_needs: str, other_way: str) -> None:
    if not has_libraries():
        raise MissingModelError(
            f"{who_needs} the extra `meaning`. Run: pip install 'keyphrase-enricher[meaning]', "
            f"and then `enricher models install CODE`. {other_way}"
        )


def pinned_encoder(given: str, saved: str) -> str:
    """Returns what a profile stores for the encoder that a user has named.

    A folder gains the digest of its files, so that no worker can tag with other files unnoticed.
    """
    if given in (*NAMED_ENCODERS, saved):
        return given
    folder, _ = _folder_and_digest(given)
    if is_installed(folder):
        return f"{folder}@{encoder_digest(folder)}"
    # A machine that only watches need not have the folder.
    saved_folder, _ = _folder_and_digest(saved)
    return saved if folder == saved_folder else given


def _checked_folder(encoder: str) -> Path:
    """Returns the user's folder that a profile names, if it still holds the same encoder."""
    folder, digest = _folder_and_digest(encoder)
    if not is_installed(folder):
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


def _folder_and_digest(encoder: str) -> tuple[Path, str | None]:
    parts = _PINNED.fullmatch(encoder)
    assert parts
    return Path(parts["folder"]), parts["digest"]
