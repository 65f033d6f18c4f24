"""Stage 2: a sentence in the rules' own small language.

"The white SUV doesn't veer leftwards" becomes " SOMEONE DO ;NOT TURN LEFT ". Words that the
vocabulary lacks stay in lower case. The parties are named by their part in the question: TARGET,
REFERENCE, EGO (when it is neither), SOMEONE (a vehicle that may be the target) and OTHER.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import count, product
from string import ascii_uppercase
from typing import Any

from tbbench_eval.reading.cleaning import SLOT, without_markup
from tbbench_eval.reading.question import Asked
from tbbench_eval.reading.vocabulary import NUMBER_WORDS, SYNONYMS

# Each node maps a next word to a node, and "" to what the phrase so far stands for.
_Trie = dict[str, Any]

_WORD = re.compile(
    r"[a-zà-öø-ÿ]+(?:'t\b|'clock)?|'[a-z]+|§\w+|\d+(?:\.\d+)?|[\u4e00-\u9fff]+|[^\s-]"
    r"|(?<![a-z])-|-(?![a-z])"
)
_CLITIC = re.compile(r"'(?!t\b|clock)")
_NUMBER_WORD = "|".join(sorted(NUMBER_WORDS, key=len, reverse=True))
_SPELLED_NUMBER = re.compile(
    rf" (?:(?:A )?half A|(?:A )?quarter OF A|(?:A (?=hundred|dozen))?(?:{_NUMBER_WORD})"
    rf"(?:(?:(?<=hundred) ;AND| FACE)? (?:{_NUMBER_WORD})){{0,5}}(?: ;AND A half)?|half|A(?= METER))(?= )"
)
_LONE_LETTER = re.compile(
    r"(?<![\w'&\x00])(?<!\b[ei]\.)(?<![Nn]/)[A-Za-z](?![\w'&]|\.[a-z]\.|/[Aa]\b|-(?:pillar|turn|shape|class))",
    re.ASCII,
)
_NAMES_A_THING = re.compile(r"(?:point|car|vehicle|lane|plan|frame|object|figure) $", re.IGNORECASE)
_NAMES_AN_OPTION = re.compile(r"(?:option|choice|letter) $", re.IGNORECASE)
_OPENS_AN_ANSWER = re.compile(r"(?:^|[:(]|answer is|answer|option is|pick|choose)\s*$", re.IGNORECASE)
_NO_NOUN_FOLLOWS = re.compile(
    r" *[.,:;()!?/=\n-]| +(?:is|was|fits|matches|seems|or|and|nor|because|since|best|as|looks"
    r"|appears|describes|does|can|cannot|would(?! \w*(?:say|choose|pick)))\b"
)

_PARTY = "(?:TARGET|REFERENCE|EGO|OTHER)"
# Applied in order to sentences that hold the first word.
_REWRITES = (
    ("RIGHT", r"(?<!TO|IN)(?<!THE|ITS)(?<!POSS|BACK|MOVE|TURN)(?<!FRONT|;AND ) RIGHT (?=AHEAD|BEHIND|BACK OF|PAST|THROUGH|;ANSWER|IN THE CENTER)", " "),
    ("RIGHT", r"^ RIGHT , (?=;SO|let|TARGET)|(?<=BE) THE RIGHT (?=;ANSWER)", " "),
    ("RIGHT", r"(?<=OPTION_[A-Z] BE )RIGHT", "BEST"),
    ("LEFT", r"(?<!THE|ITS)(?<!TURN|MOVE|POSS) LEFT (?=THE |ITS )", " LEAVE "),
    (";NOT", r"(?:CAN|DO) ;NOT (?:\w+ ){0,2}(?:KNOW|VALUE|;ANSWER|;SO|BE(?= DISTANCE| THE| A DISTANCE| ANGLE| \w+ly\b| [,.]| FROM| ;WITHOUT))(?= )", ";REFUSAL"),
    (";NOT", r";NOT (?:SEE|DO) (?:\w+ ){0,3}(?:IMAGE|images|video|BOX|information|enough)|;NOT (?:IMAGE|images|video)", ";REFUSAL"),
    (";NOT", r"(?:CAN |DO |BE )?;NOT ;EXCLUDE", ";MAYBE"),
    (";NOT", r"(?:^|(?<=[,.;-])|(?<=;CORRECTION)) ;NOT (?=[,.-] |;CORRECTION)", " ;CORRECTION "),
    ("BEST", r"BEST (?:\w+ )?(?:OPTION|FIT|description|one)(?= (?:\w+ ){0,4}(?:BE|:|;WOULD))", ";ANSWER"),
    (";WOULD", r"(?<= i) ;WOULD|(?<=;ANSWER) ;WOULD| ;WOULD(?= BE (?:THE |my )?(?:BEST|;ANSWER))", ""),
    ("AS", r"(?<!SAME)(?<!LANE)(?<!HEADING) AS(?= (?:THE )?(?:TARGET|REFERENCE|EGO|OTHER|IT|CAR|VEHICLE|SCENERY) (?:GO|MOVE|TURN|MAKE|PAST|CHANGE|KEEP|CROSS|DO|BE \w))", " ;WHILE"),
    ("VEHICLE", r"(?:BEHIND|PAST|OF) (?:A|THE) VEHICLE (?:, )?(?:IT(?= BE)|that|;WHICH)", ", A VEHICLE"),
    ("MARKED", r"MARKED (?:COLOR )?(?:CAR|VEHICLE|one)|(?:CAR|VEHICLE) MARKED(?= (?!AS|IN|TARGET|REFERENCE|OTHER))", "TARGET"),
    ("traffic", r"(?:^|(?<=[,;.])|(?<=;AND)|(?<=;WHILE)) (?:THE )?ONCOMING (?:traffic|OTHER)(?= (?:BE|GO|PAST|MOVE|KEEP|DO) )", " OTHER"),
    ("BOTH", r"BOTH (?:OTHER|TARGET BOTH)", "BOTH"),
    (";SO", r"(?<=BE) ;SO(?= [,.;]| $)", " BEST"),
    ("TOTAL", r"((?:NUM\S+ (?:TO|-) )?NUM\S+ \w+) DISTANCE TOTAL|DISTANCE TOTAL", r";SO DISTANCE \1"),
    ("  ", "  ", " "),
    ("=", r"((?:TIMES|/|MINUS|-) (?:[^=;\s]+ ){1,9})=(?! \S+ (?:\w+ )?(?:TIMES|/|MINUS))", r"\1;EQUALS"),
    ("ARROW", r"((?:LEFT|RIGHT|CENTER)(?: LANE)?) ARROW(?= \w+ LANE| LEFT| RIGHT| CENTER)", r"MOVE FROM \1 TO"),
    ("ARROW", "ARROW", ";SO"),
    ("itself", "TARGET itself", ";BUT TARGET"),
    ("one", "BE THE RIGHT one", "BE BEST"),
    ("", r" ([:(=]) (?:0(?:\.[0-4]\d*)?|[1-4]?\d %)(?= [,.)]| $)", r" \1 ;WRONG"),
    ("will", r"will(?: ;SO)?(?= TURN| MAKE| CHANGE| MOVE)", ";MAYBE"),
    (";REFUSAL", r";REFUSAL (?:FOR|AS) (?:certain|sure|certainty|confidence)", ""),
    (" A ", r"(?:^|(?<=[,;])|(?<=;AND)) (?:AS|BE) A (?:[a-z]+ ){1,2}(?=IN |TO )", " OTHER "),
    ("EGO FACE", r"(?<=THE )EGO FACE ", ""),
    ("BE", r"BE (?:TO )?(?:BE )+", "BE "),
    ("ONCOMING", r"ONCOMING OTHER", "ONCOMING traffic"),
)
_APPOSITION = re.compile(
    rf"({_PARTY}) (?:[,(] (?:THE |A )?(?:[a-z]+ |COLOR |STILL |NUM\d+ (?:- )?METER (?:SIZE )?){{0,2}}(?:CAR|VEHICLE|\1)(?: [,)])?|\1)(?= )"
    rf"|(?:(?:THE|A) (?:[a-z]+ |COLOR ){{0,2}})?(?:CAR|VEHICLE) (?:[,(] |(?:MARKED|IN|AS|THE|A) ){{1,4}}"
    rf"(TARGET|(?<!, )REFERENCE)(?! POSS)(?: [,)])?"
)
_VEHICLE = re.compile(
    r"(?:(THE|A) )?((?:COLOR |ANOTHER |ONCOMING |STILL |CROSS |PAST )*)(CAR|VEHICLE)(?= )"
    rf"(?=( (?:AHEAD|BEHIND|PAST|FOLLOW|BOUND)(?: OF)?(?: (?:THE )?(?:{_PARTY}|IT))?)?)"
)
_ARTICLE = re.compile(r" (?:THE|A|COLOR)(?= )")


def reworded(sentence: str, asked: Asked) -> str:
    """The sentence as known words with a space on either side of each."""
    if asked.labels:
        sentence = _LONE_LETTER.sub(lambda letter: _letter_or_word(letter, asked), sentence)
    text = f" {' '.join(_known_words(_WORD.findall(sentence.lower()), asked))} "
    if asked.unit:
        text = _SPELLED_NUMBER.sub(_spelled_number, text)
    for word, pattern, replacement in _rewrites():
        if word in text:
            text = pattern.sub(replacement, text)
    if "CAR" in text or "VEHICLE" in text:
        text = _APPOSITION.sub(lambda found: found[1] or found[2], text)
        text = _VEHICLE.sub(lambda found: _vehicle(found, asked), text)
    return _ARTICLE.sub("", text)


@cache
def _rewrites() -> list[tuple[str, re.Pattern[str], str]]:
    return [(word, re.compile(pattern), new) for word, pattern, new in _REWRITES]


def _letter_or_word(found: re.Match[str], asked: Asked) -> str:
    """Marks a lone letter as an option, unless it is the article, the pronoun or a name."""
    letter, text = found[0], found.string
    before = text[max(found.start() - 12, 0) : found.start()]
    number = ord(letter.lower()) - ord("a")
    if number >= max(asked.options, 6) or _NAMES_A_THING.search(before):
        return letter
    if letter in "aAiI" and not _NAMES_AN_OPTION.search(before):
        if found.end() == len(text.rstrip()):
            is_option = letter == "A" or _OPENS_AN_ANSWER.search(before) is not None
        else:
            is_option = _NO_NOUN_FOLLOWS.match(text, found.end()) is not None
        if not is_option:
            return letter
    return f" §{letter} "


def _known_words(words: list[str], asked: Asked) -> Iterator[str]:
    """Replaces the longest known phrase at each place."""
    trie, roles, slots = _trie(asked.own_labels), _roles(asked), count()
    start, size = 0, len(words)
    while start < size:
        known, end = words[start], start + 1
        node, at = trie.get(known), end
        while node:
            if "" in node:
                known, end = node[""], at
            node = node.get(words[at]) if at < size else None
            at += 1
        if known == SLOT:
            known = f"NUM{next(slots)}"
        elif end > start + 1 and SLOT in words[start:end]:
            next(slots)
        if known:
            yield roles.get(known, known)
        start = end


@lru_cache(maxsize=256)
def _roles(asked: Asked) -> dict[str, str]:
    roles = dict.fromkeys(("ENTITY1", "ENTITY2"), "OTHER")
    references = ("ENTITY2", "EGO") if asked.reference == "ANY" else (asked.reference,)
    roles |= dict.fromkeys(references, "REFERENCE") | {asked.target: "TARGET"}
    ordinals = {f"OPTION_{letter}": "OPTION" for letter in ascii_uppercase[asked.options :]}
    ordinals["OPTION_LAST"] = f"OPTION_{ascii_uppercase[:asked.options][-1]}" if asked.options else "OPTION"
    ours = f"{roles.get('EGO', 'EGO')} POSS"
    yours = "REFERENCE POSS" if asked.reference.startswith("ENTITY") else ours
    return roles | ordinals | {"EGO POSS": ours, "YOUR": yours}


@cache
def _vocabulary() -> _Trie:
    trie: _Trie = {f"§{letter.lower()}": {"": f"OPTION_{letter}"} for letter in ascii_uppercase}
    for table in SYNONYMS:
        for known, phrases in table.items():
            spaced = _CLITIC.sub(" '", phrases.replace("NUMBER", SLOT))
            for phrase in spaced.split(","):
                if "~" not in phrase:
                    _node(trie, phrase.split())[""] = known
                    continue
                # A form that is listed by itself wins over one that an ending happens to give.
                for words in product(*map(_forms, phrase.split())):
                    _node(trie, words).setdefault("", known)
    return trie


@lru_cache(maxsize=256)
def _trie(own_labels: tuple[str, ...]) -> _Trie:
    """The vocabulary, with the texts of a user's own choices in place of what starts like them."""
    own: _Trie = {}
    for number, label in enumerate(own_labels):
        words = _WORD.findall(without_markup(label).lower().rstrip("."))
        if words:
            _node(own, words)[""] = f"CHOICE{number}"
            own[words[0]].setdefault("", _vocabulary().get(words[0], {}).get("", words[0]))
    return _vocabulary() | own


def _node(trie: _Trie, words: Iterable[str]) -> _Trie:
    for word in words:
        trie = trie.setdefault(word, {})
    return trie


def _forms(word: str) -> tuple[str, ...]:
    """A word with all endings that `~` may stand for. Forms that do not exist do no harm."""
    if len(word) == 1 or word[-1] != "~":
        return (word,)
    word = word[:-1]
    if word[-1] == "e":
        return word, f"{word}s", f"{word}d", f"{word[:-1]}ing"
    if word[-1] == "y" and word[-2] not in "aeo":
        return word, f"{word[:-1]}ies", f"{word[:-1]}ied", f"{word}ing"
    plural = f"{word}es" if word[-1] in "sh" else f"{word}s"
    doubled = word + word[-1]
    return word, plural, f"{word}ed", f"{word}ing", f"{doubled}ed", f"{doubled}ing"


def _spelled_number(found: re.Match[str]) -> str:
    """ "one hundred and eighty", "twelve point five" or "half a" as a literal number."""
    whole, _, decimals = found[0].partition(" FACE ")
    words = whole.split()
    value = 0.5 * ("half" in words) + 0.25 * ("quarter" in words) + (words == ["A"])
    integer = 0
    for number in (NUMBER_WORDS[word] for word in words if word in NUMBER_WORDS):
        if number == 100 or (number == 12 and "dozen" in words):
            integer = max(integer, 1) * number
        elif 0 < integer < 10 <= number:  # "one eighty"
            integer = integer * 100 + number
        elif integer % 10 or 0 < integer % 100 <= number:  # Counting, not one number.
            return found[0]
        else:
            integer += number
    digits = "".join(str(NUMBER_WORDS[word]) for word in decimals.split() if word in NUMBER_WORDS)
    return f" NUM={integer + value + float(f'0.{digits}')}"


def _vehicle(found: re.Match[str], asked: Asked) -> str:
    """Who "the car", "a bus" or "the van behind it" is."""
    article, traits, noun, place = found.groups()
    is_placed = bool(place) and (asked.target == "EGO" or place.endswith(("TARGET", "IT")))
    if "ANOTHER" in traits:
        party = "REFERENCE" if asked.reference.startswith("ENTITY") else "OTHER"
    elif is_placed or (asked.target == "EGO" and (traits or noun == "VEHICLE")):
        party = "OTHER"
    elif noun == "CAR" and article != "A" and not traits:
        party = "TARGET"
    else:
        party = "SOMEONE"
    return f"{party} ONCOMING" if "ONCOMING" in traits else party
