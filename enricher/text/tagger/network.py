"""spaCy's small tagging network as plain float32 arrays, read from a loaded model."""

import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from spacy.attrs import IDS
from spacy.lang.lex_attrs import word_shape
from spacy.strings import get_string_id
from thinc.api import NumpyOps

from enricher.arrays import Floats, Indices
from enricher.text.memo import Memo
from enricher.text.tagger.labels import UnknownArchitectureError
from enricher.text.tokens import Token

_OPS = NumpyOps()
_PREMIXED_VECTORS = 30_000
_OUTLINE = str.maketrans(string.ascii_letters + string.digits, "x" * 26 + "X" * 26 + "0" * 10)


@dataclass(frozen=True)
class Norm:
    """Maxout over the first axis, then layer normalisation over the last."""

    gain: Floats
    bias: Floats

    def __call__(self, pieces: Floats) -> Floats:
        width = len(self.gain)
        out: Floats = np.maximum(pieces[0], pieces[-1])
        for piece in pieces[1:-1]:
            np.maximum(out, piece, out=out)
        # einsum sums each row by itself, so that no row depends on its neighbours in the matrix.
        out -= (np.einsum("...i->...", out) / width)[..., None]
        variance = np.einsum("...i,...i->...", out, out) / width + 1e-8
        out *= (1 / np.sqrt(variance))[..., None]
        out *= self.gain
        out += self.bias
        return out


class Embedding:
    """A token's vector before it sees any context.

    The mixing layer is linear, so it is multiplied into the hash tables at load. A token is
    then a sum of rows, which costs less than a matrix product and, unlike one, comes out the
    same to the last bit whichever tokens are embedded with it.
    """

    def __init__(self, nlp: Any, model: Any) -> None:
        layers = _layers(model)
        (mix,), (norm,) = layers["maxout"], layers["layernorm"]
        weights, self._bias = _side_by_side(mix)
        self._norm = Norm(norm.get_param("G"), norm.get_param("b"))
        self.width = width = len(self._norm.gain)
        hashed = sorted(layers["hashembed"], key=lambda layer: layer.attrs["column"])
        columns = layers["extract_features"][0].attrs["columns"]
        self._readers = [_reader(nlp, column) for column in columns]
        self._seeds = [layer.attrs["seed"] for layer in hashed]
        tables = [
            layer.get_param("E") @ weights[index * width : (index + 1) * width]
            for index, layer in enumerate(hashed)
        ]
        self._table = np.concatenate(tables)
        self._sizes = np.repeat([len(table) for table in tables], 4)
        self._firsts = np.repeat(np.cumsum([0] + [len(table) for table in tables[:-1]]), 4)
        self._vectors = None
        for static in layers.get("static_vectors", ()):
            vectors = nlp.vocab.vectors
            if getattr(vectors, "mode", None) != "default" or vectors.attr != IDS["ORTH"]:
                raise UnknownArchitectureError("static vectors that are not a table of words")
            self._vectors, self._vector_rows = vectors.data, vectors.key2row
            self._vector_weights = static.get_param("W").T @ weights[-width:]
            # A small table is mixed once and for all. A large one would take too much memory.
            self._premixed = len(self._vectors) <= _PREMIXED_VECTORS
            if self._premixed:
                self._vectors = self._vectors @ self._vector_weights

    def __call__(self, tokens: Sequence[Token]) -> Floats:
        hashes = [
            _OPS.hash(np.array(read(tokens), np.uint64), seed)
            for read, seed in zip(self._readers, self._seeds, strict=True)
        ]
        rows = np.concatenate(hashes, axis=1) % self._sizes + self._firsts
        picks = (
            np.ones(rows.size, np.float32),
            rows.ravel(),
            np.arange(len(rows) + 1) * rows.shape[1],
        )
        mixed = csr_array(picks, (len(rows), len(self._table))) @ self._table
        mixed += self._bias
        if self._vectors is not None:
            found = np.array([self._vector_rows.get(get_string_id(t.text), -1) for t in tokens])
            known = found >= 0
            vectors = self._vectors[found[known]]
            if not self._premixed:
                # One product per row, again so that no other token can change a result.
                vectors = (vectors[:, None] @ self._vector_weights)[:, 0]
            mixed[known] += vectors
        return self._norm(mixed.reshape(len(tokens), -1, self.width).swapaxes(0, 1))


@dataclass(frozen=True)
class Window:
    """One residual layer over each token and its two neighbours.

    Winograd's minimal filtering gives two neighbouring outputs for four matrix products in
    place of six. `weights` holds its four transformed matrices for each maxout piece: kept
    apart, they are small enough for BLAS to multiply without first copying them.
    """

    weights: Floats
    bias: Floats
    norm: Norm

    def __call__(self, rows: Floats) -> Floats:
        """Runs the layer on an even number of rows, and returns all but the first and last."""
        a, b, c, d = rows[:-2:2], rows[1:-2:2], rows[2::2], rows[3::2]
        inputs = np.empty((4, *a.shape), np.float32)
        np.subtract(a, c, out=inputs[0])
        np.add(b, c, out=inputs[1])
        np.subtract(c, b, out=inputs[2])
        np.subtract(d, b, out=inputs[3])
        products = inputs[:, None] @ self.weights
        first, shared, signed, second = products
        shared += self.bias
        first += shared
        first += signed
        second += shared
        second -= signed
        pairs = self.norm(products[::3].swapaxes(0, 1))
        out = np.empty((len(rows) - 2, rows.shape[1]), np.float32)
        np.add(pairs[0], b, out=out[::2])
        np.add(pairs[1], c, out=out[1::2])
        return out


def read_encoder(nlp: Any) -> tuple[Embedding, list[Window]]:
    """Returns the shared `tok2vec` component's layers."""
    model = nlp.config["components"].get("tok2vec", {}).get("model", {})
    embed, encode = model.get("embed", {}), model.get("encode", {})
    if (
        "tok2vec" not in nlp.pipe_names
        or embed.get("@architectures") != "spacy.MultiHashEmbed.v2"
        or encode.get("@architectures") != "spacy.MaxoutWindowEncoder.v2"
        or encode["window_size"] != 1
    ):
        raise UnknownArchitectureError("not hash embeddings under maxout windows")
    network = nlp.get_pipe("tok2vec").model
    layers = _layers(network.get_ref("encode"))
    windows = []
    for maxout, norm in zip(layers["maxout"], layers["layernorm"], strict=True):
        weights, bias = _side_by_side(maxout)
        left, middle, right = np.split(weights, 3)
        transformed = np.stack(
            [left, (left + middle + right) / 2, (left - middle + right) / 2, right]
        )
        width = len(middle)
        by_piece = _aligned(transformed.reshape(4, width, -1, width).swapaxes(1, 2))
        normalise = Norm(norm.get_param("G"), norm.get_param("b"))
        windows.append(Window(by_piece, bias.reshape(-1, 1, width), normalise))
    return Embedding(nlp, network.get_ref("embed")), windows


def read_head(component: Any) -> Callable[[Floats], Indices]:
    """Returns a component's output layer, which gives each row of `tok2vec` its best label."""
    layers = _layers(component.model)
    if "tok2vec-listener" not in layers or len(layers.get("softmax", ())) != 1:
        raise UnknownArchitectureError(f"{component.name} has an encoder of its own")
    softmax = layers["softmax"][0]
    weights, bias = np.ascontiguousarray(softmax.get_param("W").T), softmax.get_param("b")
    return lambda rows: (rows @ weights + bias).argmax(axis=-1)


def _layers(model: Any) -> dict[str, list[Any]]:
    by_name: dict[str, list[Any]] = {}
    for layer in model.walk(order="dfs_pre"):
        by_name.setdefault(layer.name, []).append(layer)
    return by_name


def _side_by_side(maxout: Any) -> tuple[Floats, Floats]:
    """Returns a layer's weights and biases, with each maxout piece as one run of columns."""
    weights = maxout.get_param("W").transpose(2, 1, 0)
    return weights.reshape(len(weights), -1).copy(), maxout.get_param("b").T.ravel()


def _aligned(array: Floats) -> Floats:
    """Returns a copy that starts on a cache line, so that no vector load straddles two."""
    room = np.empty(array.size + 16, np.float32)
    skip = -room.ctypes.data % 64 // room.itemsize
    copy = room[skip : skip + array.size].reshape(array.shape)
    copy[...] = array
    return copy


def _reader(nlp: Any, column: str) -> Callable[[Sequence[Token]], list[int]]:
    """Computes one attribute as spaCy would, without adding the words to its vocabulary."""
    if column == "SPACY":
        return lambda tokens: [token.spaced for token in tokens]
    if column == "IS_SPACE":
        return lambda tokens: [token.text.isspace() for token in tokens]
    if column not in ("NORM", "LOWER", "PREFIX", "SUFFIX", "SHAPE"):
        raise UnknownArchitectureError(f"the feature {column}")
    attribute = nlp.vocab.lex_attr_getters[IDS[column]]
    if column == "NORM":
        return lambda tokens: [get_string_id(t.norm or attribute(t.text)) for t in tokens]
    if attribute is word_shape:
        # Words with the same outline have the same shape, which is slow to work out.
        shapes: Memo[str, int] = Memo(lambda outline: get_string_id(word_shape(outline)), 5000)
        return lambda tokens: [shapes[token.text.translate(_OUTLINE)] for token in tokens]
    return lambda tokens: [get_string_id(attribute(token.text)) for token in tokens]
