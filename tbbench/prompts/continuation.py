"""The few-shot layout that Figures 5 and 6 of the activity-assistance paper share."""

from collections.abc import Iterable, Sequence


def numbered(steps: Iterable[str], first: int = 1) -> list[str]:
    return [f"{number}. {step}" for number, step in enumerate(steps, start=first)]


def continuation_prompt(
    description: str,
    examples: Iterable[Sequence[str]],
    heading: Sequence[str],
    history: Sequence[str],
    first: int = 1,
) -> str:
    """Examples (lists of lines), then the history, ending on the number of the next step."""
    lines = [description]
    for example in examples:
        lines += ["#Prompt example from training set:", *example]
    lines += ["#Visual history from current video:", *heading, *numbered(history, first)]
    return "\n".join([*lines, f"{first + len(history)}."])
