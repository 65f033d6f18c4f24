"""What the builder of one config hands back."""

from dataclasses import dataclass, field

from tbbench.dataset.card import ConfigInfo


@dataclass(frozen=True)
class BuiltConfig:
    """A config that is staged in a `DatasetWriter`, and not yet committed."""

    name: str
    info: ConfigInfo
    # Its Markdown section of the dataset card.
    section: str
    scenes: int
    reused: int = 0
    # One message for each file that could not be read, naming it.
    losses: list[str] = field(default_factory=list)
    # Written beside the card once the config is published, by name.
    files: dict[str, bytes] = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return sum(split.rows for split in self.info.splits.values())
