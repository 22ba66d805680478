"""How to reach the cluster and the broker, and how hard to drive them.

Nothing here shapes a result: that is the profile's job.
"""

import os
import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, FilePath, PositiveFloat, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from enricher.errors import UsageError

PREFIX = "ENRICHER_"
DEFAULT_FILE = Path("enricher.toml")


class Settings(BaseSettings):
    """The settings: each a key of the TOML file, and `ENRICHER_<NAME>` in the environment."""

    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    # Addresses are secrets, as they may hold a password.
    url: SecretStr | None = None
    cloud_id: str | None = None
    username: str | None = None
    password: SecretStr | None = None
    api_key: SecretStr | None = None
    ca_file: FilePath | None = None
    client_cert: FilePath | None = None
    client_key: FilePath | None = None
    verify_tls: bool = True
    aws_region: str | None = None
    aws_service: Literal["es", "aoss"] = "es"
    request_timeout: PositiveFloat = 30
    state_index: str = Field(default="keyphrase-enricher-state", pattern=r"^[a-z0-9.][a-z0-9._-]*$")

    broker: SecretStr | None = None
    broker_ca_file: FilePath | None = None
    broker_verify_tls: bool = True
    queue: str = Field(default="enricher", pattern=r"^[A-Za-z0-9_-]+$")

    poll_interval: PositiveFloat = 0.25
    slow_refresh_interval: PositiveFloat = 60
    sweep_interval: PositiveFloat = 60
    batch_documents: int = Field(default=100, ge=1, le=1000)
    batch_characters: PositiveInt = 200_000
    batches_in_flight: PositiveInt = 64
    resend_after: PositiveFloat = 15
    takeover_after: PositiveFloat = 10
    extraction_timeout: PositiveFloat = 60

    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    metrics_host: str = "127.0.0.1"
    metrics_port: int | None = Field(default=None, ge=1, le=65535)

    token: SecretStr | None = None
    # Not plain `port`: Kubernetes sets ENRICHER_PORT for a service named "enricher".
    http_host: str = "127.0.0.1"
    http_port: int = Field(default=8000, ge=0, le=65535)
    http_max_body: PositiveInt = 10_000_000
    http_max_documents: PositiveInt = 1000
    http_max_waiting: PositiveInt = 64

    def as_environment(self) -> dict[str, str]:
        """The settings for a child process, where arguments would show secrets to every user."""
        return {
            PREFIX + name.upper(): value.get_secret_value()
            if isinstance(value, SecretStr)
            else str(value)
            for name, value in self
            if value is not None
        }


def load_settings(config: Path | None = None, **given: Any) -> Settings:
    """Loads the settings. Arguments win over the environment, and that over the file."""
    named = config or os.environ.get(PREFIX + "CONFIG")
    stored = _read(Path(named or DEFAULT_FILE)) if named or DEFAULT_FILE.is_file() else {}
    stored = {name: value for name, value in stored.items() if not os.getenv(PREFIX + name.upper())}
    given = {name: value for name, value in given.items() if value not in (None, "")}
    try:
        return Settings(**stored | given)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        if first["type"] == "extra_forbidden":
            raise UsageError(
                f"There is no setting {name!r}. docs/reference/settings.md lists those that exist."
            ) from None
        raise UsageError(
            f"The setting {name!r} ({PREFIX}{name.upper()}) is wrong: {first['msg']}."
        ) from None


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"Cannot read the settings file {path}: {error.strerror}.") from None
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise UsageError(f"{path} is not TOML in UTF-8: {error}. Correct the file.") from None
