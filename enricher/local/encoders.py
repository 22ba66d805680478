"""Installs a sentence encoder: its publisher's weights from Hugging Face, as a small ONNX model."""

import json
import logging
import os
import sys
from pathlib import Path

import numpy as np

from enricher.local.conda import InstallError, staging
from enricher.subjects.encoders.folders import (
    ENGLISH,
    MODEL,
    MULTILINGUAL,
    POOLING,
    SENTENCE_SETTINGS,
    TOKENIZER,
)
from enricher.telemetry import NO_TELEMETRY

os.environ.update(NO_TELEMETRY)

import onnx
import onnx.parser
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import quantize_dynamic
from safetensors.numpy import load_file

_PUBLISHER = "sentence-transformers"
# Commits of the publisher's repositories, so that every machine installs the same weights.
REVISIONS = {
    ENGLISH: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
_CONFIG, _WEIGHTS = "config.json", "model.safetensors"
_KEPT = (TOKENIZER, SENTENCE_SETTINGS, POOLING)

# BERT with no mask, since we never pad. A weight's name has underscores for its dots.
_EMBEDDINGS = """
<ir_version: 8, opset_import: ["" : 17]>
encoder (int64[texts, pieces] input_ids) => (float[texts, pieces, width] x{layers}) {{
    length = Shape<start = 1>(input_ids)
    words = Gather(embeddings_word_embeddings_weight, input_ids)
    places = Slice(places_table, zero, length)
    summed = Add(words, places)
    x0 = LayerNormalization<epsilon = 1e-12>(summed, embeddings_LayerNorm_weight, embeddings_LayerNorm_bias)
"""  # noqa: E501
_LINEAR = "{to}_product = MatMul({of}, {name}_weight)\n{to} = Add({to}_product, {name}_bias)\n"
_HEADS = "{to}_split = Reshape({to}_flat, by_head)\n{to} = Transpose<perm = {order}>({to}_split)\n"
_NORMED = (
    "{to}_sum = Add({of}, {rest})\n"
    "{to} = LayerNormalization<epsilon = 1e-12>({to}_sum, {name}_weight, {name}_bias)\n"
)


def install_encoder(folder: Path) -> None:
    """Puts the encoder of that name in `folder`, unless it is there."""
    with staging(folder.parent, folder.name) as scratch:
        if folder.exists():
            return
        print(f"Downloading the encoder {folder.name} (once)", file=sys.stderr, flush=True)
        repository, revision = f"{_PUBLISHER}/{folder.name}", REVISIONS[folder.name]
        try:
            for name in (_CONFIG, _WEIGHTS, *_KEPT):
                hf_hub_download(repository, name, revision=revision, local_dir=scratch)
        except Exception as error:  # Its errors are those of whichever HTTP library it uses.
            raise InstallError(
                f"The encoder {folder.name} cannot be fetched from Hugging Face "
                f"({type(error).__name__}). Check the network and HF_ENDPOINT, or name a folder "
                "with --encoder."
            ) from error
        (made := scratch / "made").mkdir()
        logging.disable(logging.WARNING)  # It advises steps that this graph does not need.
        try:
            model = _model(scratch / _CONFIG, scratch / _WEIGHTS)
            quantize_dynamic(model, made / MODEL, ["MatMul", "Gather"], True, True)
        finally:
            logging.disable(logging.NOTSET)
        for name in _KEPT:
            (made / name).parent.mkdir(exist_ok=True)
            (scratch / name).rename(made / name)
        made.rename(folder)


def _model(config: Path, weights: Path) -> onnx.ModelProto:
    sizes = json.loads(config.read_bytes())
    layers, heads = sizes["num_hidden_layers"], sizes["num_attention_heads"]
    text = _EMBEDDINGS.format(layers=layers) + "".join(map(_layer, range(layers))) + "}"
    values = {
        name.replace(".", "_"): each.T if name.startswith("encoder") else each
        for name, each in load_file(weights).items()
    }
    places, types = (
        values[f"embeddings_{e}_embeddings_weight"] for e in ("position", "token_type")
    )
    numbers = {
        "scale": (heads / sizes["hidden_size"]) ** 0.5,
        "root": 2**0.5,
        "one": 1,
        "half": 0.5,
    }
    shapes = {"zero": [0], "by_head": [0, 0, heads, -1], "by_piece": [0, 0, -1]}
    values["places_table"] = places + types[0]
    values |= {name: np.array(each, np.float32) for name, each in numbers.items()}
    values |= {name: np.array(each, np.int64) for name, each in shapes.items()}
    model = onnx.parser.parse_model(text)
    used = sorted({name for node in model.graph.node for name in node.input} & values.keys())
    model.graph.initializer.extend(onnx.numpy_helper.from_array(values[e], e) for e in used)
    return model


def _layer(n: int) -> str:
    own, text = f"encoder_layer_{n}", ""
    for part, order in (("query", [0, 2, 1, 3]), ("key", [0, 2, 3, 1]), ("value", [0, 2, 1, 3])):
        text += _LINEAR.format(
            to=f"{part}{n}_flat", of=f"x{n}", name=f"{own}_attention_self_{part}"
        )
        text += _HEADS.format(to=f"{part}{n}", order=order)
    return f"""{text}
        scores{n} = MatMul(query{n}, key{n})
        scaled{n} = Mul(scores{n}, scale)
        attention{n} = Softmax(scaled{n})
        seen{n} = MatMul(attention{n}, value{n})
        turned{n} = Transpose<perm = [0, 2, 1, 3]>(seen{n})
        joined{n} = Reshape(turned{n}, by_piece)
        {_LINEAR.format(to=f"mixed{n}", of=f"joined{n}", name=f"{own}_attention_output_dense")}
        {_NORMED.format(to=f"y{n}", of=f"mixed{n}", rest=f"x{n}", name=f"{own}_attention_output_LayerNorm")}
        {_LINEAR.format(to=f"wide{n}", of=f"y{n}", name=f"{own}_intermediate_dense")}
        divided{n} = Div(wide{n}, root)
        error{n} = Erf(divided{n})
        raised{n} = Add(error{n}, one)
        doubled{n} = Mul(wide{n}, raised{n})
        gelu{n} = Mul(doubled{n}, half)
        {_LINEAR.format(to=f"narrow{n}", of=f"gelu{n}", name=f"{own}_output_dense")}
        {_NORMED.format(to=f"x{n + 1}", of=f"narrow{n}", rest=f"y{n}", name=f"{own}_output_LayerNorm")}
    """  # noqa: E501
