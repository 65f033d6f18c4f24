"""A shallow parse of a step: for each clause, its verb, what it acts on, and where."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tbbench_eval.benchmarks.steps.words import DETERMINERS, PREPOSITIONS, word_set, words_of
from tbbench_eval.benchmarks.vpa.lexicon import Lexicon, Term

_BREAKS = frozenset(",;:.()")
_JOINERS = word_set("and then or to by")
# What follows these is another step, a condition or something not to do.
_ASIDES = word_set(
    "once when after before while until till if so because as without don't not never"
)
_PARTICLES = word_set("back away together off out from down up loose open aside into onto")
# Particles that are prepositions when more follows: "stir it in", but "stir it in a bowl".
_FINAL_PARTICLES = word_set("in on over around")
_FILLERS = word_set(
    "it them everything well again now please just also of good little bit few one two half once "
    "more other side way time next first finally go ahead is are be gets give do"
)
_LIGHT_VERBS = word_set("start begin continue keep give")
# After these, "with" names the thing added: "fill the glass with ice".
_COVERING = word_set("add fill top season spread close serve")


@dataclass
class Clause:
    verb: Term | None = None
    objects: list[Term] = field(default_factory=list)
    places: list[Term] = field(default_factory=list)
    # Whether it names an object at all, be it one that the lexicon lacks.
    has_object: bool = False


def parse(text: str, lexicon: Lexicon) -> list[Clause]:
    clauses: list[Clause] = []
    for words in _clause_words(words_of(text), lexicon):
        clause = _clause(words, lexicon)
        if clauses and not clause.has_object:  # "take the lemons and squeeze them"
            clause.objects = clauses[-1].objects
        clauses.append(clause)
    return clauses


def _clause_words(words: list[str], lexicon: Lexicon) -> Iterator[list[str]]:
    current: list[str] = []
    aside = False
    for index, word in enumerate(words):
        if word in _BREAKS or (word in _JOINERS and _opens_clause(words, index + 1, lexicon)):
            if current:
                yield current
            current, aside = [], aside and word not in _BREAKS
        elif word in _ASIDES and words[index + 1 : index + 2] not in (["more"], ["again"]):
            aside = True
        elif not aside:
            current.append(word)
    if current:
        yield current


def _opens_clause(words: list[str], start: int, lexicon: Lexicon) -> bool:
    """Whether a verb follows: "and cut the lemon", but not "and pepper" or "to grill"."""
    while start < len(words) and words[start].endswith("ly") and words[start] != "apply":
        start += 1
    if lexicon.verbs.at(words, start)[0] is None:
        return False
    following = words[start + 1] if start + 1 < len(words) else ""
    return lexicon.nouns.at(words, start)[0] is None or following in {*DETERMINERS, "it", "them"}


def _clause(words: list[str], lexicon: Lexicon) -> Clause:
    verb, rest = _take_verb(words, lexicon)
    clause = Clause(verb)
    covers = verb is not None and verb.concept in _COVERING
    direct: list[Term] = []
    zone, index = direct, 0
    while index < len(rest):
        word = rest[index]
        noun, length = lexicon.nouns.at(rest, index)
        if word in PREPOSITIONS:
            if word == "with" and covers:
                zone = clause.objects
            elif clause.has_object or word not in ("in", "on", "over", "out", "off"):
                zone = clause.places  # in "pour in the milk", "in" is only a particle
            elif index and rest[index - 1] in _FILLERS:
                zone = clause.places
        elif noun and word not in _FILLERS and (word != "top" or zone is direct):
            zone.append(noun)
            clause.has_object |= zone is not clause.places
        elif zone is not clause.places and not _is_filler(word):
            clause.has_object = True
        index += max(1, length)
    if verb and (verb.concept == "fill" or clause.objects):
        clause.places += direct
    if verb and verb.concept == "fill" and not clause.objects:
        clause.has_object = not direct
    clause.objects += direct
    return clause


def _take_verb(words: list[str], lexicon: Lexicon) -> tuple[Term | None, list[str]]:
    """The first verb, with its particle wherever that stands, and the words that remain."""
    giving = words[0] in ("give", "gives")  # "give it a stir"
    for index, word in enumerate(words):
        verb, length = lexicon.verbs.at(words, index)
        noun_length = lexicon.nouns.at(words, index)[1]
        after_article = index and (words[index - 1] in DETERMINERS or words[index - 1] == "of")
        before, rest = words[:index], words[index + length :]
        light = word in _LIGHT_VERBS and rest and lexicon.verbs.at(rest, rest[0] in _JOINERS)[0]
        inside = noun_length and not all(map(_is_filler, before))
        if not verb or light or (not giving and (after_article or inside or noun_length > length)):
            continue
        if word == "ground" or (
            noun_length and not rest and not giving and verb.concept == "other"
        ):
            continue
        # In "the sugar is added", the object comes first.
        subject = before if any(lexicon.nouns.get(word) for word in before) else []
        for place, particle in enumerate(rest if length == 1 else ()):
            final = particle in _FINAL_PARTICLES and all(map(_is_filler, rest[place + 1 :]))
            if (final or particle in _PARTICLES) and (phrasal := lexicon.verbs.get(word, particle)):
                return phrasal, subject + rest
        return verb, subject + rest
    return None, words


def _is_filler(word: str) -> bool:
    return word in _FILLERS or word in DETERMINERS or word in _PARTICLES or word.endswith("ly")
