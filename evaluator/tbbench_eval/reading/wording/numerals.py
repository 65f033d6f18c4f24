"""Numbers in words: "one hundred and eighty", "twelve point five", "half a"."""

import re

from tbbench_eval.reading.cleaning import compiled

_UP_TO_TWENTY = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety hundred"
_VALUES = {
    **dict(zip(_UP_TO_TWENTY.split(), range(20), strict=True)),
    **dict(zip(_TENS.split(), range(20, 101, 10), strict=True)),
    "dozen": 12,
}
_WORDS = frozenset((*_VALUES, "half"))
_WORD = f"(?:{'|'.join(_VALUES)})(?= )"
# The vocabulary has made FACE of "point".
_NUMERAL = (
    r" (?:(?:A )?half(?: OF)? A(?= )|half(?= )|A(?= METER)"
    rf"|(?:A (?=hundred|dozen))?(?:{_WORD}(?:(?<=hundred) ;AND| FACE(?= [a-z]))? ){{1,6}}"
    r"(?:;AND A half )?)"
)


def with_numerals_read(text: str, words: list[str]) -> str:
    """Each numeral becomes one word with its value, such as NUM=12.5."""
    if _WORDS.isdisjoint(words) and " A METER" not in text:
        return text
    return compiled(_NUMERAL).sub(_as_number, text)


def _as_number(found: re.Match[str]) -> str:
    whole, _, decimals = found[0].partition(" FACE ")
    words = whole.split()
    value = 0
    for word in filter(_VALUES.__contains__, words):
        number = _VALUES[word]
        if word in ("hundred", "dozen"):
            value = max(value, 1) * number
        elif 0 < value < 10 <= number:  # "one eighty"
            value = value * 100 + number
        elif value % 10 or 0 < value % 100 <= number:  # Counting, and not one number.
            return found[0]
        else:
            value += number
    digits = "".join(str(_VALUES.get(word, "")) for word in decimals.split())
    part = float(f"0.{digits}") + 0.5 * ("half" in words)
    return f" NUM={1.0 if words == ['A'] else value + part}{' ' * found[0].endswith(' ')}"
