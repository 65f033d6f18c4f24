"""The zero-shot HOI prompt: a frame's labelled boxes, and the allowed predicates."""

from collections.abc import Iterable, Sequence


def option_prompt(
    objects: Sequence[str], boxes: Sequence[Sequence[float]], predicates: Iterable[str]
) -> str:
    entities = (
        f"{number}: {name} at {[round(edge) for edge in box]}"
        for number, (name, box) in enumerate(zip(objects, boxes, strict=True))
    )
    return "\n".join(
        [
            "A video frame shows these entities, with boxes as [left, top, right, bottom] pixels:",
            *entities,
            f"Allowed predicates: {', '.join(predicates)}",
            "List how each person relates to each other entity. Answer with a JSON list of "
            '{"subject": <number of a person>, "object": <number of another entity>, '
            '"predicate": <allowed predicate>, "score": <confidence from 0 to 1>}.',
        ]
    )
