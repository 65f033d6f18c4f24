"""Tells the letter of an option from the article "a", the pronoun "I" and names like "point B"."""

import re

MARK = "§"
# Without choices a letter stands for nothing, but is still no word: "b. turning left".
_USUAL_OPTIONS = 6
_SHORT_SENTENCE = 30

_LONE_LETTER = re.compile(
    r"\b[A-Za-z]\b(?<!['&\0].)(?<!\b[ei]\..)(?<![Nn]/.)"
    r"(?!['&]|\.[a-z]\.|(?<=[Nn])/[Aa]|-(?:pillar|turn|shape|class))",
    re.ASCII,
)
_THINGS = ("point ", "car ", "vehicle ", "lane ", "plan ", "frame ", "object ", "figure ")
_OPTIONS = ("option ", "choice ", "letter ")
_ANSWER_OPENERS = (":", "(", "answer", "answer is", "option is", "pick", "choose", " or")
_NO_NOUN_FOLLOWS = re.compile(
    r" *[.,:;()!?/=\n-]| +(?:is|was|fits|matches|seems|or|and|nor|because|since|best|as|looks"
    r"|appears|describes|does|can|cannot|should|must|may|might|wins|here"
    r"|would(?! (?:say|choose|pick)))\b"
)


def with_letters_marked(sentence: str, options: int) -> str:
    return _LONE_LETTER.sub(
        lambda found: f" {MARK}{found[0]} " if _is_option(found, options) else found[0], sentence
    )


def _is_option(found: re.Match[str], options: int) -> bool:
    letter, text = found[0], found.string
    if ord(letter.lower()) - ord("a") >= max(options, _USUAL_OPTIONS):
        return False
    before = text[max(found.start() - 12, 0) : found.start()].lower()
    if before.endswith(_THINGS):
        return False
    # A last letter in lower case, where other letters are not, may be the start of a word.
    is_stub = letter.islower() and found.end() == len(text) and not text.islower()
    if before.endswith(_OPTIONS) or (letter not in "aAiI" and not is_stub):
        return True
    if found.end() < len(text):
        return bool(_NO_NOUN_FOLLOWS.match(text, found.end()))
    if is_stub and letter != "a" and len(text) < _SHORT_SENTENCE:
        return True
    return letter == "A" or not before or before.rstrip().endswith(_ANSWER_OPENERS)
