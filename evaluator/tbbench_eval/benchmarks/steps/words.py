"""Words of a step, their stems, and tables of phrases to look them up in."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Generic, TypeVar

import Stemmer

T = TypeVar("T")

# A step is a short sentence; whatever follows this many characters explains it.
MAX_STEP_CHARACTERS = 400


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


DETERMINERS = word_set(
    "a an the some any each every both all another more your his her their its my our "
    "this that these those"
)
PREPOSITIONS = word_set(
    "in into inside on onto upon to from off out over under with using for at around across "
    "through between against by along near beside behind"
)
_IRREGULAR = dict(
    pair.split(":")
    for pair in word_set(
        "took:take taken:take got:get gotten:get held:hold threw:throw thrown:throw broke:break "
        "broken:break blew:blow blown:blow caught:catch dug:dig drew:draw drawn:draw drove:drive "
        "driven:drive rode:ride fed:feed gave:give given:give hung:hang sat:sit stood:stand "
        "stuck:stick swept:sweep swung:swing shook:shake shaken:shake wore:wear worn:wear "
        "wrote:write written:write ate:eat eaten:eat drank:drink lit:light spun:spin laid:lay "
        "slid:slide brought:bring built:build beaten:beat withdrew:withdraw withdrawn:withdraw "
        "tore:tear sewn:sew "
        "tying:tie untying:untie made:make knives:knife shelves:shelf shelve:shelf loaves:loaf "
        "leaves:leave scarves:scarf feet:foot mice:mouse men:man women:woman chilies:chili "
        "chillies:chili chilli:chili"
    )
)
_WORD = re.compile(r"[^\W\d_]+(?:'t)?|[,;:.()]")
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_ACTOR = re.compile(
    r"^\W*(?:(?:first|then|next|now|finally|lastly|afterwards?|after that)\b\W*)*"
    r"(?:#[co]\s+)?(?:(?:the|a|an)\s+)?"
    r"(?:person|man|woman|lady|user|chef|camera[ -]wearer|(?<=the )cook|someone|he|she|they|you|"
    r"we|i|c)\b(?:\s+[a-z](?=\s))?(?:'\w+)?"
    r"(?:\s+(?:is|are|will|would|should|can|then|now|(?:needs?|has|have|going) to|"
    r"(?:starts?|begins?|continues?)(?: to|(?= \w+ing\b)))\b)*"
)
_stem_word = Stemmer.Stemmer("english").stemWord


def words_of(text: str) -> list[str]:
    """Lower-case words and clause marks, without accents and without "A person" in front."""
    plain = unicodedata.normalize("NFKD", text[:MAX_STEP_CHARACTERS].replace("’", "'").lower())
    return _WORD.findall(_ACTOR.sub("", _ACCENTS.sub("", plain)).replace("'s", ""))


def is_adverb(word: str) -> bool:
    return word.endswith("ly") and word != "apply"


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    return str(_stem_word(_IRREGULAR.get(word, word)))


class Phrases(Generic[T]):
    """Phrases in any inflection. The first entry for a phrase stands; exact spelling wins."""

    def __init__(self) -> None:
        self._spelt: dict[tuple[str, ...], T] = {}
        self._stemmed: dict[tuple[str, ...], T] = {}
        self._longest = 0

    def add(self, phrase: str, meaning: T) -> None:
        if words := tuple(_WORD.findall(phrase.lower())):
            self._spelt.setdefault(words, meaning)
            self._stemmed.setdefault(tuple(map(stem, words)), meaning)
            self._longest = max(self._longest, len(words))

    def get(self, *words: str) -> T | None:
        spelt = self._spelt.get(words)
        return self._stemmed.get(tuple(map(stem, words))) if spelt is None else spelt

    def at(self, words: Sequence[str], start: int) -> tuple[T | None, int]:
        """The longest phrase that begins at `start`, and its length; (None, 0) if none does."""
        for length in range(min(self._longest, len(words) - start), 0, -1):
            if (meaning := self.get(*words[start : start + length])) is not None:
                return meaning, length
        return None, 0
