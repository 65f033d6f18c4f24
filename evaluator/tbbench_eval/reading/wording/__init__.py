"""Stage 2: a sentence in the rules' own small language.

"The white SUV doesn't veer leftwards" becomes " SOMEONE DO ;NOT TURN LEFT ". Words that the
vocabulary lacks stay in lower case. Parties are named by their part in the question: TARGET,
REFERENCE, EGO (when it is neither), SOMEONE (a vehicle that may be the target), OTHER, and
THING (a subject that the vocabulary lacks).
"""

import re

from tbbench_eval.reading.question import Asked
from tbbench_eval.reading.wording.idioms import with_idioms_resolved, with_vehicles_named
from tbbench_eval.reading.wording.letters import with_letters_marked
from tbbench_eval.reading.wording.lexicon import known_words
from tbbench_eval.reading.wording.numerals import with_numerals_read

_NO_LONGER_NEEDED = re.compile(r" (?:THE|A|COLOR)(?= )")


def reworded(sentence: str, asked: Asked) -> str:
    """The sentence as known words, with a space on either side of each."""
    if asked.labels:
        sentence = with_letters_marked(sentence, asked.options)
    words = known_words(sentence, asked)
    text = f" {' '.join(words)} "
    if asked.unit:
        text = with_numerals_read(text, words)
    text = with_vehicles_named(with_idioms_resolved(text, words), asked)
    return _NO_LONGER_NEEDED.sub("", text)
