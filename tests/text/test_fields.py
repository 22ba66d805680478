import random

import pytest

from enricher.text.fields import (
    DEFAULT_FIELDS,
    field_values,
    first_value,
    has_field,
    prose_values,
    text_fields,
)


@pytest.mark.parametrize(
    ("source", "field", "expected"),
    [
        ({"a": {"b": "x"}}, "a.b", ["x"]),
        ({"a.b": "x"}, "a.b", ["x"]),
        ({"a.b": {"c": "x"}, "a": {"b.c": "y", "b": {"c": "z"}}}, "a.b.c", ["z", "y", "x"]),
        ({"a": [{"b": "x"}, None, [{"b": ["y", "z"]}], {"c": "no"}]}, "a.b", ["x", "y", "z"]),
        ({"a": ["x", None, 7, 1.10, True, "", " ", ["y"]]}, "a", ["x", "y"]),
        ({"a": {"fr": "y", "en": "x"}, "a.z": "z", "ab": "no"}, "a", ["x", "y", "z"]),
        ({"a": "no"}, "a.b", []),
        ({"a": "x\ud800"}, "a", ["x\ufffd"]),
    ],
)
def test_paths(source, field, expected):
    assert field_values(source, [field]) == expected


def test_values_follow_the_order_of_the_fields():
    assert field_values({"body": "b", "url": "no", "title": "t"}, DEFAULT_FIELDS) == ["t", "b"]


def test_depth_is_not_limited_by_recursion():
    node = "x"
    for _ in range(20_000):
        node = {"a": [node]}
    assert field_values(node, ["a.a"]) == ["x"]
    assert text_fields(node) == []


def test_first_value_and_presence():
    source = {"meta": {"lang": [None, "fr", "en"]}, "title": None, "tags": []}
    assert first_value(source, "meta.lang") == "fr"
    assert first_value(source, "title") is None
    assert [has_field(source, name) for name in ("title", "tags", "meta.no")] == [True, True, False]
    assert text_fields(source) == ["meta.lang"]


def _random_node(rng, depth):
    kind = rng.randrange(5) if depth else rng.randrange(2)
    if kind < 2:
        return rng.choice([f"text {rng.random()}", f"more {rng.random()}", rng.random(), None])
    if kind == 2:
        return [_random_node(rng, depth - 1) for _ in range(rng.randrange(3))]
    keys = rng.sample(["a", "b", "a.b", "b.a", "ab", "a.b.a"], 3)
    return {key: _random_node(rng, depth - 1) for key in keys}


def _as_the_engine_returns(node, include, path=""):
    """Keys in another order, floats respelled, and only what `_source` includes."""
    if isinstance(node, list):
        return [_as_the_engine_returns(item, include, path) for item in node]
    if isinstance(node, dict):
        return {
            key: _as_the_engine_returns(node[key], include, full)
            for key in reversed(node)
            if (full := f"{path}{key}.").startswith(include) or include.startswith(full)
        }
    return round(node, 1) if isinstance(node, float) else node


def test_values_survive_the_engine():
    rng = random.Random(1)
    with_text = 0
    for _ in range(500):
        source = {key: _random_node(rng, 3) for key in ("a", "a.b", "b")}
        field = rng.choice(["a", "a.b", "a.b.a", "b.a"])
        values = field_values(source, [field])
        assert field_values(_as_the_engine_returns(source, field + "."), [field]) == values
        with_text += bool(values)
    assert with_text > 200


def test_rich_text_is_read_as_paragraphs_and_hashed_whole():
    runs = [
        {"type": "text", "text": "Heat "},
        {"type": "text", "text": "pumps", "marks": [{"type": "bold"}]},
    ]
    heading = {"_type": "block", "style": "h1", "children": [{"_type": "span", "text": "Boilers"}]}
    source = {"body": {"type": "doc", "content": [{"type": "paragraph", "content": runs}, heading]}}
    assert prose_values(source, ["body"]) == ["Heat pumps", "Boilers"]
    assert "paragraph" in field_values(source, ["body"])
    assert prose_values(source, ["body.type"]) == ["doc"]
