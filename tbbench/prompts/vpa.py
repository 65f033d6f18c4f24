"""VPA prompts: Figure 6 of the activity-assistance paper, and a zero-shot option template."""

from collections.abc import Iterable, Sequence

from tbbench.activity.vpa import END, HORIZON
from tbbench.prompts.continuation import continuation_prompt, numbered

_FINISH = f"If the task is finished before that, write {END} as the last step."


def few_shot_prompt(
    goal: str, history: Sequence[str], examples: Iterable[tuple[str, Sequence[str]]] = ()
) -> str:
    """Figure 6. Each example is a training video's goal and all of its steps."""
    return continuation_prompt(
        f"Predict the next {HORIZON} steps that a person takes to reach the goal. {_FINISH}",
        ([f"Goal: {title}", *numbered([*steps, END])] for title, steps in examples),
        [f"Goal: {goal}"],
        history,
    )


def option_prompt(goal: str, history: Sequence[str], steps: Iterable[str]) -> str:
    """Zero-shot, with the allowed `steps`."""
    lines = [f"Goal: {goal}"]
    lines += ["Steps so far:", *numbered(history)] if history else ["No step is done yet."]
    # CrossTask lists a goal's steps in their usual order, which would give the plan away.
    lines += ["Allowed steps:", *(f"- {step}" for step in sorted(steps))]
    lines.append(
        f"Answer with the next {HORIZON} steps as a numbered list, using only allowed steps. "
        f"A step may repeat. {_FINISH}"
    )
    return "\n".join(lines)
