"""Stage 1: from a raw reply to plain sentences, without hidden reasoning, markup or echoes."""

import re
from collections.abc import Iterator
from functools import cache

from tbbench.tasks import spoken

# Stands where a number was. Answers that differ only in their numbers are worked out once.
SLOT = "\x00"

_REASONING_TAG = r"(?:think|thinking|thought|reasoning|reason|analysis|scratchpad|reflection)"
_REASONING_OPENS = re.compile(rf"<{_REASONING_TAG}>|<\|begin_of_thought\|>", re.IGNORECASE)
_REASONING_CLOSES = re.compile(
    rf"<(?:/{_REASONING_TAG}>|\|end_of_thought\|>|\|channel\|>final)", re.IGNORECASE
)
_ANSWER_OPENS = re.compile(r"<answer>", re.IGNORECASE)
_REPLY_OPENS = re.compile(r"(?:ASSISTANT|[Aa]ssistant)(?::|\n|<\|end_header_id\|>|\|>)|\[/INST\]")
_NEXT_TURN = re.compile(r"\n(?:USER|User|Human|### Human|Question|Q):|<\|im_start\|>")


def reply_of(response: str) -> tuple[str, bool]:
    """What the model says to the user, and whether it broke off while still reasoning."""
    if "ssistant" in response or "SSISTANT" in response or "[/INST]" in response:
        response = next((turn for turn in _REPLY_OPENS.split(response)[1:] if turn.strip()), response)
        response = _NEXT_TURN.split(response, maxsplit=1)[0]
    if "<" not in response:
        return response, False
    *thoughts, reply = _REASONING_CLOSES.split(response)
    if thoughts:
        # Some models answer first and reason afterwards.
        before = _REASONING_OPENS.split(thoughts[0], maxsplit=1)
        if len(before) > 1 and (not reply.strip() or _ANSWER_OPENS.search(before[0])):
            reply = f"{before[0]}\n{reply}"
    reply, *unfinished = _REASONING_OPENS.split(reply, maxsplit=1)
    if unfinished and (answer := _ANSWER_OPENS.search(unfinished[0])):
        return unfinished[0][answer.start() :], False
    return reply, bool(thoughts or unfinished)


def number_pattern(*, keep: str) -> re.Pattern[str]:
    """Finds numbers, but not those of entities and list items, nor those that `keep` follows."""
    return re.compile(
        r"([\d.](?<!\d\d)(?:(?<=\d)|(?<![\w.)*]\.)(?=\d))"
        r"(?!(?:(?<=#[12])|(?<=# [12])|(?<=[Nn][Tt][Ii][Tt][Yy][ _][12])|(?<=ntity[12])|(?<=ption [1-6]))(?!\d))"
        r"(?!(?<![^\n]\d)[.)] [^\d\n][^\n]{0,400}+\n|(?<=\n\d)[.)] \D)"
        rf"\d*+(?:[.,]\d++)*+(?:e[+-]?\d\d?\b)?+(?!{keep}))"
    )


# Each pair is a pattern and its replacement. None may drop a SLOT, or the numbers would shift.
_MARKUP = (
    ("\\", r"\\n(?![a-z]{2})", "\n"),
    ("\\", r"\\(?:boxed|fbox)\s?\{", " final answer: {"),
    ("\\", r"\\[dt]?frac\{([^{}]{1,20})\}\{([^{}]{1,20})\}", r"\1/\2"),
    ("\\", r"\^?\{?\\(?:circ|degree|textdegree)\b", "°"),
    ("\\", r"\\approx", "≈"),
    ("\\", r"\\(?:text|math|operatorname|left|right|quad|sim|display)[a-z]*|\\[,;:! ()\[\]]", " "),
    ("<", r"(?i)<(?:answer|final_answer|final|solution|conclusion|\|begin_of_box\|)>\s*", "\nfinal answer: "),
    ("<", r"</?(?:b|i|u|em|strong|code|span)>", ""),
    ("<", r"</?[A-Za-z|][A-Za-z_|/ ]{0,30}>", ".\n"),
    ("-\x00", r"(?<![\w\x00°)] )(?<![\w\x00°)])-(?=\x00)|(?<=is )-(?=\x00)", "−"),
    ("```", r"```[a-z]*", "\n"),
    ("~~", r"~~[^~\x00\n]{1,80}~~", " "),
    ("nit", r"""["']?,\s{0,20}["']units?["']:""", " "),
    (":", r""",\s{0,20}(?=["'][\w ]{1,40}["']\s?:)""", ".\n"),
    ("", r"(?=[A-Z])(?<=[a-z]{2})", " "),
    ("~", r"(?<=\x00) ?~ ?(?=\x00)", "-"),
    ("#", r"(?m)^#{1,6} +([^\n]{1,40}?):?$(?=\n)", r"\1:"),
    ("*", r"(?<=[\x00a-z)]) \* (?=[\x00(])|(?<=\x00)\*(?=\x00)", " × "),
    ("*", r"(?m)^\*\*((?:Final )?(?:Answer|Conclusion))\*\*$", r"\1:"),
    ("\n", r"(?m)^[ \t]{0,12}(?:[-+•>]|\d[.)]) ", ""),
    ("'", r"(?<![A-Za-z\d])'(?!s\b)|'(?![A-Za-z])", ""),
)
_PLAIN = str.maketrans(
    dict.fromkeys('*`"“”{}$\\\r\ufeff\u200b', "")
    | dict(zip("_[]|–—‑：，。（）\xa0\u202f", " ():---:,.()  ", strict=True))
)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def without_markup(text: str) -> str:
    """Plain text. Answer tags and boxes become "final answer:", and JSON fields sentences."""
    text = text.replace("’", "'").replace("‘", "'").replace("\r", "")
    for sign, pattern, replacement in _MARKUP:
        if sign in text:
            text = _compiled(pattern).sub(replacement, text)
    return text.translate(_PLAIN)


@cache
def _option_list(labels: tuple[str, ...]) -> re.Pattern[str]:
    names = sorted((spoken(label) for label in labels), key=len, reverse=True)
    name = "|".join(map(re.escape, names))
    item = rf"[.):] {{0,3}}(?:{name})\b(?![ \t]*[-:✓✔✅])"
    later = rf"[\s,;.]{{0,12}}(?:or |and )?\(?(?<!\w)[c-z]{item}"
    return re.compile(
        rf"\(?\ba{item}[\s,;.]{{1,12}}(?:or )?\(?b{item}(?:{later}){{0,{max(len(labels) - 2, 0)}}}",
        re.IGNORECASE,
    )


def without_option_list(text: str, labels: tuple[str, ...]) -> str:
    """Drops the prompt's lettered options where the model repeats them."""
    if not labels or not re.search(r"[Bb][.):]", text):
        return text
    return _option_list(labels).sub(".\n", text)


# A full stop after a lone letter belongs to an option, and a colon leads on to the next line.
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Za-z]\.)(?<!pprox\.)(?<!\bvs\.)[ \t]++(?![Yy]es\b|(?<=\? )[Nn]o\b)"
    r"|(?<=\bm\.) ++|(?<![:\s])[ \t]*+\n\s*+"
)
_LONGEST_SENTENCE = 1000
_PIECE = re.compile(rf".{{1,{_LONGEST_SENTENCE}}}(?:\s|$)|.{{1,{_LONGEST_SENTENCE}}}", re.DOTALL)


def sentences(text: str) -> Iterator[str]:
    """The sentences of a text. Endless ones are cut, which keeps all later stages linear."""
    for sentence in _SENTENCE_END.split(text):
        if len(sentence) > _LONGEST_SENTENCE:
            yield from _PIECE.findall(sentence)
        elif sentence:
            yield sentence


_DANGLING = re.compile(
    r"(?:\b(?:the|an|to|of|and|or|but|is|are|be|in|on|at|by|with|from|that|which|its|as|than|so|if"
    r"|about|approximately|roughly|around|would|because|since|then|while|[Ii]t|I|we|Entity|The|This|So|Then|Therefore|However|appears|seems)"
    r"|\w a|[,:(=×-])$"
)


def breaks_off(text: str) -> bool:
    """Whether the text stops in the middle of a sentence."""
    return bool(_DANGLING.search(text.rstrip()[-20:]))
