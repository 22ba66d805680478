"""An encoder's folder: where it is, which files it holds, and the digest that identifies them."""

from functools import lru_cache
from hashlib import file_digest, sha256
from pathlib import Path

from enricher.cache import cache_folder
from enricher.errors import MissingModelError

# The two usual encoders, which `models install` fetches. Each folder has its encoder's name.
ENGLISH = "all-MiniLM-L6-v2"
MULTILINGUAL = "paraphrase-multilingual-MiniLM-L12-v2"

MODEL = "model.onnx"
TOKENIZER = "tokenizer.json"
# These three give an encoder's window and pooling. A folder may lack them.
SENTENCE_SETTINGS = "sentence_bert_config.json"
TOKENIZER_SETTINGS = "tokenizer_config.json"
POOLING = "1_Pooling/config.json"


def usual_folder(language: str) -> Path:
    """Returns the folder of the language's usual encoder, which may not be installed."""
    return cache_folder() / "encoders" / (ENGLISH if language == "en" else MULTILINGUAL)


def model_file(folder: Path) -> Path | None:
    """Returns a folder's ONNX model, which may be in `onnx/`. Of several, it is the plainest."""
    return min((*folder.glob("*.onnx"), *folder.glob("onnx/*.onnx")), default=None)


def is_installed(folder: Path) -> bool:
    return bool(model_file(folder)) and (folder / TOKENIZER).is_file()


def encoder_name(folder: Path) -> str:
    """Returns the name that training records. For a user's folder, it has the digest too."""
    is_usual = folder.name in (ENGLISH, MULTILINGUAL)
    return folder.name if is_usual else f"{folder.name}@{encoder_digest(folder)}"


def encoder_digest(folder: Path) -> str:
    """Returns a hash of the files that decide an encoder's vectors."""
    model = model_file(folder) or folder / MODEL
    # A large model keeps its weights in a second file, whose name starts with the model's.
    weights = sorted(file for file in model.parent.iterdir() if file.name.startswith(model.name))
    others = (folder / name for name in (TOKENIZER, SENTENCE_SETTINGS, TOKENIZER_SETTINGS, POOLING))
    digest = sha256()
    for file in filter(Path.is_file, (*weights, *others)):
        status = file.stat()
        try:
            digest.update(_file_digest(file, status.st_size, status.st_ctime_ns))
        except OSError as error:
            raise MissingModelError(
                f"The encoder's file {file} cannot be read: {error.strerror}. Allow reading it."
            ) from None
    return digest.hexdigest()[:16]


@lru_cache(64)
def _file_digest(file: Path, size: int, changed_at: int) -> bytes:
    """Returns a file's hash. `size` and `changed_at` make the cache miss once the file changes."""
    with file.open("rb") as opened:
        return file_digest(opened, "sha256").digest()
