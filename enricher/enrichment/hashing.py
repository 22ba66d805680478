"""The hash behind digests and the keys of records. Both are stored, so it can never change."""

import json
from hashlib import blake2b
from typing import Any


def short_hash(value: Any) -> str:
    """Returns 16 hexadecimal digits that stand for a JSON value."""
    return blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=8).hexdigest()
