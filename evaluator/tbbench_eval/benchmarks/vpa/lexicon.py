"""The concepts behind the words of a step, from `lexicon.toml` and from the steps themselves."""

import tomllib
from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import NamedTuple

from tbbench_eval.benchmarks.steps.words import DETERMINERS, PREPOSITIONS, Phrases, words_of


class Term(NamedTuple):
    phrase: str
    concept: str
    # Concepts that it can also stand for.
    loose: set[str]


class Lexicon:
    def __init__(self, steps: Iterable[str]) -> None:
        text = files(__package__).joinpath("lexicon.toml").read_text(encoding="utf-8")
        tables = {
            table: {key: _listed(phrases) for key, phrases in entries.items()}
            for table, entries in tomllib.loads(text).items()
        }
        self.wordings = {step: tables["steps"].get(step, []) for step in steps}
        # A word of a step that the file lacks is its own concept, so other task lists work too.
        own = [
            [word for word in words_of(wording) if word not in PREPOSITIONS | DETERMINERS]
            for step, wordings in self.wordings.items()
            for wording in (step, *wordings)
        ]
        own_verbs = [words[0] for words in own if words]
        own_nouns = [
            word for words in own for word in words[1:] if word not in ("back", "up", "down")
        ]
        self.verbs = _terms(tables["verbs"], tables["loose_verbs"], own_verbs)
        self.nouns = _terms(tables["nouns"], tables["loose_nouns"], own_nouns)


def _listed(phrases: str) -> list[str]:
    return [phrase.strip() for phrase in phrases.split(",") if phrase.strip()]


def _terms(
    concepts: Mapping[str, list[str]], loose: Mapping[str, list[str]], own: list[str]
) -> Phrases[Term]:
    terms = {
        phrase: Term(phrase, concept, set())
        for concept, phrases in concepts.items()
        for phrase in (concept, *phrases)
    }
    table: Phrases[Term] = Phrases()
    for phrase, term in terms.items():
        table.add(phrase, term)
    for phrase in (*own, *(phrase for phrases in loose.values() for phrase in phrases)):
        if table.get(*phrase.split()) is None:
            terms[phrase] = Term(phrase, phrase, set())
            table.add(phrase, terms[phrase])
    for concept, phrases in loose.items():
        for term in terms.values():
            if term.phrase in phrases or term.concept in phrases:
                term.loose.add(concept)
    return table
