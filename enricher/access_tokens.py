"""Tokens that open only one name of the HTTP service."""

import hmac
import re
from base64 import urlsafe_b64encode
from hashlib import sha256


def token_for(secret: str, name: str) -> str:
    """Returns the token that opens only `name`: the name, signed with the server's own token."""
    signature = hmac.new(secret.encode(), name.encode(), sha256).hexdigest()
    return f"{urlsafe_b64encode(name.encode()).decode().rstrip('=')}.{signature}"


def narrowed_token(token: str, name: str) -> str:
    """Returns the token for a name, given the server's own or that very token."""
    signed = token_for(token, name)
    start = re.escape(signed.partition(".")[0])
    return token if re.fullmatch(rf"{start}\.[0-9a-f]{{64}}", token) else signed
