"""Installs the usual sentence encoders from Hugging Face."""

import logging
import os
import sys
from pathlib import Path
from typing import NamedTuple

from enricher.local.conda import InstallError, staging
from enricher.subjects.encoders.folders import (
    ENGLISH,
    MODEL,
    MULTILINGUAL,
    POOLING,
    SENTENCE_SETTINGS,
    TOKENIZER,
    TOKENIZER_SETTINGS,
)
from enricher.telemetry import NO_TELEMETRY

os.environ.update(NO_TELEMETRY)

import onnx
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import quantize_dynamic

from enricher.local import bert_to_onnx


class Source(NamedTuple):
    """Where an encoder is published."""

    repository: str
    # A commit, so that every machine installs the same weights.
    revision: str
    # The files that the installed model is made from, and those that are installed as they are.
    model_files: tuple[str, ...]
    kept_files: tuple[str, ...]


_PUBLISHED_ONNX = "onnx/model.onnx"
SOURCES = {
    ENGLISH: Source(
        "Xenova/all-MiniLM-L6-v2",
        "751bff37182d3f1213fa05d7196b954e230abad9",
        model_files=(_PUBLISHED_ONNX,),
        kept_files=(TOKENIZER, TOKENIZER_SETTINGS),
    ),
    MULTILINGUAL: Source(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        model_files=(bert_to_onnx.CONFIG, bert_to_onnx.WEIGHTS),
        kept_files=(TOKENIZER, SENTENCE_SETTINGS, POOLING),
    ),
}


def install_encoder(folder: Path) -> None:
    """Puts the encoder that has the folder's name into it, unless the folder exists."""
    with staging(folder.parent, folder.name) as scratch:
        if folder.exists():
            return
        print(f"Downloading the encoder {folder.name} (once)", file=sys.stderr, flush=True)
        source = SOURCES[folder.name]
        try:
            for name in (*source.model_files, *source.kept_files):
                hf_hub_download(
                    source.repository, name, revision=source.revision, local_dir=scratch
                )
        except Exception as error:  # Its errors are those of whichever HTTP library it uses.
            raise InstallError(
                f"The encoder {folder.name} cannot be fetched from Hugging Face "
                f"({type(error).__name__}). Check the network and HF_ENDPOINT, or name a folder "
                "with --encoder."
            ) from error
        finished = scratch / "finished"
        finished.mkdir()
        if _PUBLISHED_ONNX in source.model_files:
            _quantise(onnx.load(scratch / _PUBLISHED_ONNX), finished / MODEL)
        else:
            _quantise(bert_to_onnx.convert(scratch), finished / MODEL)
        for name in source.kept_files:
            (finished / name).parent.mkdir(exist_ok=True)
            (scratch / name).rename(finished / name)
        finished.rename(folder)


def _quantise(model: onnx.ModelProto, file: Path) -> None:
    """Writes the model with 8-bit weights, which makes it a quarter the size and twice as fast.

    The English repository has a quantised file too, but that one is less exact. On Inspec's dev
    part, F1 at 5 is 36.4 with the full model, 36.5 with this one and 35.7 with theirs.
    """
    logging.disable(logging.WARNING)  # It advises steps that these models do not need.
    try:
        quantize_dynamic(model, file, ["MatMul", "Gather"], per_channel=True, reduce_range=True)
    finally:
        logging.disable(logging.NOTSET)
