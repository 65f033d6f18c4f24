"""Follows the cues of a sentence from left to right: how far a "not", "if" or "so" reaches."""

import re
from dataclasses import dataclass

from tbbench_eval.reading.stance.claims import Rank
from tbbench_eval.reading.stance.parties import PARTIES, SURROUNDINGS, antecedent_in, is_subject

_CUE = re.compile(rf" (;\w*|[,.:()-]|ITS?|DISTANCE|SEE|i|{'|'.join(sorted(PARTIES))})(?= )")
# "Would have merged", "would be safest to merge".
_UNREAL = re.compile(r" (?:DO (?!TO|.*NUM)|BE (?:[a-z]+|BEST|USUAL) (?:FOR|TO) |pick |choose )")
# "It is behind, and would be ahead after passing", "that would be 28 m; it is 13 m".
_BESIDE_A_FACT = re.compile(r" ;(?:AND|BUT) ;WOULD | ;WOULD .* (?:;|;BUT) ")
# "Signal when you turn", "the sign says: turn left".
_LASTS_PAST = {";THEN": " ;ADVICE ", ";WHILE": " ;ADVICE ", ":": " ;QUOTE "}
_PAUSES = frozenset(",:()-")
_LEAVES_THE_ANSWER = frozenset((".", ";", ";BECAUSE", ";WHILE", ";ALTHOUGH"))
_OPENS_A_CLAUSE = frozenset(
    (*_PAUSES, *_LEAVES_THE_ANSWER, ";BUT", ";SO", ";THEN", ";WHICH", ";CORRECTION", ";RETRACTION")
)


@dataclass(slots=True)
class Scope:
    """What the cues up to `position` say about a mention there."""

    text: str
    antecedent: str
    position: int = 0
    subject: str = "TARGET"
    rank: Rank = Rank.PLAIN
    marker_end: int = 0
    denial: str = ""
    denial_end: int = 0
    supposed: bool = False
    planning: bool = False  # In "To determine its lane, front or front left, ...".
    hedged: bool = False
    conditional: bool = False  # In what follows from an "if".
    overrides: bool = False
    concluded: bool = False
    is_first: bool = True  # Nothing is claimed yet since the start, "so" or "answer".

    def advance(self, position: int) -> None:
        """Takes in the cues before `position`."""
        for cue in _CUE.finditer(self.text, self.position, position + 1):
            self._take(cue[1], *cue.span())
        self.position = position

    def denies(self) -> bool:
        if self.denial != ";WITHOUT":
            return bool(self.denial)
        # "Without stopping it turns left" denies only the stopping.
        between = self.text[self.denial_end : self.position]
        return between.count(" ") <= 3 and "ing" not in between and "SIGNAL" not in between

    def _take(self, cue: str, start: int, end: int) -> None:
        if cue == ";CORRECTION" and start == self.denial_end > 0:  # "It never actually turns."
            return
        if cue in _OPENS_A_CLAUSE:
            self._open_clause(cue, end)
        elif cue[0] != ";":
            self._take_word(cue, start, end)
        elif cue in (";ANSWER", ";FINAL"):
            is_conditional = self.supposed or self.conditional
            self._open_clause(".", end)
            self.conditional = is_conditional and " ;IF " in self.text
            if self.text.endswith(";WRONG TO", 0, start):
                self.denial = ";WRONG"
            self.rank = Rank.FINAL if cue == ";FINAL" else Rank.ANSWER
            self.is_first, self.marker_end = True, end
        elif cue in (";NOT", ";WITHOUT", ";EXCLUDE", ";WRONG"):
            self.denial, self.denial_end = cue, end
        elif cue == ";AND" and self.denial != ";EXCLUDE":
            self.denial = ""
            self.supposed &= not self.text.startswith(" TARGET BE", end) or " ;IF " in self.text
        elif cue in (";IF", ";INTEND", ";ADVICE", ";QUOTE", ";REFUSAL", ";CAVEAT"):
            self.supposed = True
        elif cue == ";MAYBE":
            self.hedged = True
        elif cue == ";WOULD" and " ;IF " in self.text:
            self.conditional = True
        elif cue == ";WOULD":
            self.supposed |= bool(_UNREAL.match(self.text, end))
            self.hedged |= bool(_BESIDE_A_FACT.search(self.text))
        elif cue == ";PLAN":
            self.planning = True
        elif cue == ";EQUALS":
            self.overrides = True

    def _open_clause(self, cue: str, end: int) -> None:
        # What follows from an "if" is only as sure as that is.
        follows_an_if = cue == "," and self.supposed and " ;IF " in self.text
        self.conditional = follows_an_if or (cue == ";SO" and self.conditional)
        # "May later merge" and "should slow down before turning" go on past the word of time.
        goes_on = cue == ";THEN" and not self.text.endswith(", ;THEN", 0, end)
        self.hedged = cue == ";ALTHOUGH" or (self.hedged and (cue == ";SO" or goes_on))
        self.denial = ""
        self.supposed &= cue in _LASTS_PAST and _LASTS_PAST[cue] in self.text[:end]
        self.planning &= cue == ","
        if cue not in _PAUSES:
            self.concluded = cue == ";SO"
        if cue in _LEAVES_THE_ANSWER:
            self.rank = Rank.PLAIN
        # "We give way to a bus, then turn" is back with the first subject.
        resumes = cue == ";THEN" and self.subject != "REFERENCE" and self.text.startswith(" TARGET")
        if resumes or cue in (";SO", ".", ";") or self.subject in SURROUNDINGS:
            self.subject = "TARGET"
        if cue in (";SO", ";BUT", ";ALTHOUGH"):
            self.overrides, self.is_first = True, self.concluded

    def _take_word(self, word: str, start: int, end: int) -> None:
        text = self.text
        if word in PARTIES:
            if is_subject(text, start, end):
                self.subject, self.planning = word, False
        elif word == "SEE":
            # "The background shows a left turn" is not about the background.
            if self.subject in SURROUNDINGS and not text.endswith("BE", 0, start):
                self.subject = "TARGET"
        elif word == "i":
            if self.subject == "OTHER" and not text.startswith(" SEE", end):
                self.subject = "TARGET"
        elif word == "DISTANCE":
            if text.endswith((",", ";AND", ";BUT", "BEST"), 0, start):
                self.subject = "TARGET"
        elif word == "IT" and text.endswith((" SEE", " ;THEN SCENERY"), 0, start):
            self.subject = "TARGET"
        elif start == 0 or text.endswith((",", ";THEN", ";AND", ";BUT"), 0, start):
            self.subject = antecedent_in(text[: start + 1], self.antecedent)
            self.planning = False
