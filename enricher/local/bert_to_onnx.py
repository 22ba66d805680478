"""Builds an ONNX model from a BERT model's weights. Only the multilingual encoder needs this.

That encoder's ONNX file could not be fetched where this project is tested, so it has never been
measured, while its weights could. Once it has been, name it in `encoders.SOURCES` as the English
one is named, and delete this module and the dependency `safetensors`.

The graph is written in ONNX's text syntax. It takes no attention mask, since we never pad. A
weight has the name that it has in the file of weights, with underscores for its dots.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnx.parser
from numpy.typing import NDArray
from safetensors.numpy import load_file

CONFIG = "config.json"
WEIGHTS = "model.safetensors"


def convert(folder: Path) -> onnx.ModelProto:
    """Returns the model that the folder's `CONFIG` and `WEIGHTS` describe."""
    config = json.loads((folder / CONFIG).read_bytes())
    model = onnx.parser.parse_model(_graph(config["num_hidden_layers"]))
    tensors = _tensors(folder / WEIGHTS, config["num_attention_heads"], config["hidden_size"])
    used = {name for node in model.graph.node for name in node.input}
    for name in sorted(used & tensors.keys()):
        model.graph.initializer.append(onnx.numpy_helper.from_array(tensors[name], name))
    return model


def _tensors(weights: Path, heads: int, width: int) -> dict[str, NDArray[Any]]:
    """Returns the weights and the constants that the graph refers to, by name."""
    # PyTorch keeps a linear layer's matrix transposed.
    tensors = {
        name.replace(".", "_"): tensor.T if name.startswith("encoder") else tensor
        for name, tensor in load_file(weights).items()
    }
    # Every piece has the first token type, so its vector is added to each position's beforehand.
    first_type = tensors["embeddings_token_type_embeddings_weight"][0]
    tensors["places_table"] = tensors["embeddings_position_embeddings_weight"] + first_type
    numbers = {"scale": (heads / width) ** 0.5, "root": 2**0.5, "one": 1, "half": 0.5}
    shapes = {"zero": [0], "by_head": [0, 0, heads, -1], "by_piece": [0, 0, -1]}
    tensors |= {name: np.array(number, np.float32) for name, number in numbers.items()}
    return tensors | {name: np.array(shape, np.int64) for name, shape in shapes.items()}


def _graph(layers: int) -> str:
    """Returns the whole graph. Layer n reads the value `x{n}` and gives `x{n + 1}`."""
    return f"""
        <ir_version: 8, opset_import: ["" : 17]>
        encoder (int64[texts, pieces] input_ids) => (float[texts, pieces, width] x{layers}) {{
            length = Shape<start = 1>(input_ids)
            words = Gather(embeddings_word_embeddings_weight, input_ids)
            places = Slice(places_table, zero, length)
            summed = Add(words, places)
            {_normalised("x0", "summed", "embeddings_LayerNorm")}
            {"".join(_attention(n) + _feed_forward(n) for n in range(layers))}
        }}
    """


def _attention(n: int) -> str:
    """Returns the first half of layer n, which gives the value `y{n}`."""
    weights = f"encoder_layer_{n}_attention"
    return f"""
        {_by_head(f"query{n}", f"x{n}", f"{weights}_self_query", axes=[0, 2, 1, 3])}
        {_by_head(f"key{n}", f"x{n}", f"{weights}_self_key", axes=[0, 2, 3, 1])}
        {_by_head(f"value{n}", f"x{n}", f"{weights}_self_value", axes=[0, 2, 1, 3])}
        scores{n} = MatMul(query{n}, key{n})
        scaled{n} = Mul(scores{n}, scale)
        attention{n} = Softmax(scaled{n})
        seen{n} = MatMul(attention{n}, value{n})
        turned{n} = Transpose<perm = [0, 2, 1, 3]>(seen{n})
        joined{n} = Reshape(turned{n}, by_piece)
        {_linear(f"mixed{n}", f"joined{n}", f"{weights}_output_dense")}
        y{n}_sum = Add(mixed{n}, x{n})
        {_normalised(f"y{n}", f"y{n}_sum", f"{weights}_output_LayerNorm")}
    """


def _feed_forward(n: int) -> str:
    """Returns the second half of layer n: two linear steps with GELU between them."""
    weights = f"encoder_layer_{n}"
    return f"""
        {_linear(f"wide{n}", f"y{n}", f"{weights}_intermediate_dense")}
        divided{n} = Div(wide{n}, root)
        error{n} = Erf(divided{n})
        raised{n} = Add(error{n}, one)
        doubled{n} = Mul(wide{n}, raised{n})
        gelu{n} = Mul(doubled{n}, half)
        {_linear(f"narrow{n}", f"gelu{n}", f"{weights}_output_dense")}
        x{n + 1}_sum = Add(narrow{n}, y{n})
        {_normalised(f"x{n + 1}", f"x{n + 1}_sum", f"{weights}_output_LayerNorm")}
    """


def _by_head(result: str, source: str, weights: str, axes: list[int]) -> str:
    return f"""
        {_linear(f"{result}_flat", source, weights)}
        {result}_split = Reshape({result}_flat, by_head)
        {result} = Transpose<perm = {axes}>({result}_split)
    """


def _linear(result: str, source: str, weights: str) -> str:
    return f"""
        {result}_product = MatMul({source}, {weights}_weight)
        {result} = Add({result}_product, {weights}_bias)
    """


def _normalised(result: str, source: str, weights: str) -> str:
    inputs = f"{source}, {weights}_weight, {weights}_bias"
    return f"{result} = LayerNormalization<epsilon = 1e-12>({inputs})"
