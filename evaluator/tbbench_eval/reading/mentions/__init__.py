"""Stage 3: the places where a reworded sentence names a possible answer."""

from tbbench_eval.reading.mentions.labels import label_mentions
from tbbench_eval.reading.mentions.meanings import Mention
from tbbench_eval.reading.mentions.quantities import quantity_mentions
from tbbench_eval.reading.question import Asked


def mentions_in(text: str, asked: Asked) -> list[Mention]:
    return quantity_mentions(text, asked) if asked.unit else list(label_mentions(text, asked))
