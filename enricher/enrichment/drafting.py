"""The settings that say which subjects and themes learning is to draft."""

from dataclasses import dataclass, replace

from enricher.errors import UsageError
from enricher.options import AUTO_THEMES, MAX_THEMES, NO_THEMES, Options


@dataclass(frozen=True)
class Drafting:
    """Whether to draft `subjects`, how many `themes`, and the field that has people's tags.

    The first two shape no tag but through what is learnt, so they are in no hash of the settings.
    """

    subjects: bool = True
    themes: int | str = AUTO_THEMES
    tags_from: str | None = None

    def __post_init__(self) -> None:
        is_number = type(self.themes) is int and 2 <= self.themes <= MAX_THEMES
        if not is_number and self.themes not in (AUTO_THEMES, NO_THEMES):
            raise UsageError(
                f"--themes is {self.themes!r:.40}. Use {AUTO_THEMES}, {NO_THEMES}, or a number "
                f"from 2 to {MAX_THEMES}."
            )

    def trimmed(self, options: Options) -> Options:
        """Returns the options without any learnt subjects or themes that are not wanted."""
        unwanted = {"taxonomy": not self.subjects, "themes": self.themes == NO_THEMES}
        if not options.learnt or not any(map(unwanted.get, options.learnt)):
            return options
        kept = {name: part for name, part in options.learnt.items() if not unwanted.get(name)}
        return replace(options, learnt=kept)
