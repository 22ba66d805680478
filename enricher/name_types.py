"""The types that a name can have."""

from enum import IntEnum

# What an array of name types holds for a token that is in no name.
NO_NAME = 0


class NameType(IntEnum):
    """What a name stands for. Events, laws, products and works are `OTHER`, and are no entities."""

    PERSON = 1
    ORGANIZATION = 2
    PLACE = 3
    OTHER = 4
