"""Synonyms, each under the one word that the rules know it by.

Phrases are separated by commas. `~` stands for a word's regular endings. A key that starts with
a semicolon is a cue.
"""

from tbbench_eval.reading.wording.vocabulary.cues import CUES
from tbbench_eval.reading.wording.vocabulary.grammar import GRAMMAR
from tbbench_eval.reading.wording.vocabulary.parties import PARTIES
from tbbench_eval.reading.wording.vocabulary.road import MEASURES, ROAD

SYNONYMS = (PARTIES, CUES, GRAMMAR, ROAD, MEASURES)
