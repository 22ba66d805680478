"""The table of extraction methods. It imports none of them, so that `--help` stays quick."""

from typing import Literal, NamedTuple

Option = Literal["scorer", "counts", "selection"]


class Method(NamedTuple):
    """An extraction method: its module in `extraction/methods/`, and the options that it reads."""

    module: str
    uses: tuple[Option, ...] = ()


METHODS = {
    "topicrank-plus": Method("topicrank_plus", ("scorer", "selection")),
    "topicrank": Method("topicrank", ("selection",)),
    "tfidf": Method("tfidf", ("counts",)),
    "textrank": Method("textrank"),
    "singlerank": Method("singlerank"),
}
DEFAULT_METHOD = next(iter(METHODS))


def uses(method: str, option: Option) -> bool:
    return option in METHODS[method].uses


def method_using(option: Option) -> str:
    """The first method that reads `option`."""
    return next(name for name in METHODS if uses(name, option))
