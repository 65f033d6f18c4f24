"""Stage 1: from a raw reply to plain sentences, without hidden reasoning, markup or echoes."""

import re
from functools import cache, lru_cache
from operator import add
from unicodedata import normalize

from tbbench.tasks import spoken


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """For tables of patterns, most of which a run never needs."""
    return re.compile(pattern)


_REASONING_TAG = "(?:think(?:ing)?|thought|reason(?:ing)?|analysis|scratchpad|reflection)"
_REASONING_OPENS = re.compile(rf"<(?i:{_REASONING_TAG}|\|begin_of_thought\|)>")
_REASONING_CLOSES = re.compile(rf"<(?i:/{_REASONING_TAG}>|\|end_of_thought\|>|\|channel\|>final)")
_ANSWER_OPENS = r"(?i)<answer>|final answer\W{0,3}:|\\boxed"
_REPLY_OPENS = r"(?:ASSISTANT|(?<!helpful )[Aa]ssistant)(?::|\n|<\|end_header_id\|>|\|>)|\[/INST\]"
_SHORT_ANSWER_CHARS = 50
_NEXT_TURN = r"\n(?:USER|User|Human|### Human|Question|Q):|<\|im_start\|>"


def reply_of(response: str) -> tuple[str, bool]:
    """What the model says to the user, and whether it reasoned apart from that."""
    may_have_turns = ":" in response or "\n" in response or "]" in response or "|" in response
    if may_have_turns and (
        "ssistant" in response or "SSISTANT" in response or "[/INST]" in response
    ):
        turns = compiled(_REPLY_OPENS).split(response)[1:]
        response = next(filter(str.strip, turns), "" if turns else response)
        response = compiled(_NEXT_TURN).split(response, maxsplit=1)[0]
    # A base model gives its short answer, and goes on to make up the next question.
    if may_have_turns and "\nQuestion:" in response[:_SHORT_ANSWER_CHARS]:
        response = response.partition("\nQuestion:")[0].strip() or response
    if not response.isascii():
        response = compiled("[！-～]").sub(lambda wide: normalize("NFKC", wide[0]), response)
    return _without_reasoning(response) if "<" in response else (response, False)


def _without_reasoning(response: str) -> tuple[str, bool]:
    *thoughts, reply = _REASONING_CLOSES.split(response)
    if thoughts and (opening := _REASONING_OPENS.search(thoughts[0])) and opening.start():
        # Some models answer first and reason afterwards.
        preface = thoughts[0][: opening.start()]
        if not reply.strip() or compiled(_ANSWER_OPENS).search(preface):
            reply = f"{preface}\n{reply}"
    reply, *unclosed = _REASONING_OPENS.split(reply, maxsplit=1)
    if unclosed and (answer := compiled(_ANSWER_OPENS).search(unclosed[0])):
        reply = unclosed[0][answer.start() :]
    return reply, bool(thoughts or unclosed)


_CLOSING_CHARS = 300


def closing_answer(reply: str) -> str:
    """The last lines of a reply from where they speak of an answer, or "" if they do not."""
    end = reply[-_CLOSING_CHARS:]
    places = [place for word in ("nswer", "\\boxed") if (place := end.find(word)) >= 0]
    if not places:
        return ""
    start = max(end.rfind("\n", 0, min(places)), end.rfind(". ", 0, min(places)))
    return end[start + 1 :].lstrip() if start >= 0 else ""


# Stands on either side of words that are in bold within a sentence.
STRESS = "\x01"

# A hyphen before a number is a minus after these, and a dash after other words.
_AFTER_GRAMMAR = "|".join(f"(?<={word} -)" for word in ("is", "from", "of", "about", "ly"))
# By the sign that calls for them. \0 is the slot of a number, and none may be dropped.
_MARKUP = {
    "’": (("’", "'"),),
    "—": ((r"—(?<!\0—)", " - "),),
    "\r": ((r"\r\n?", "\n"),),
    "\\": (
        (r"\\n(?![a-z]{2})", "\n"),
        (r"\\(?:boxed|fbox)\s?\{", " final answer: {"),
        (r"\\[dt]?frac\{([^{}]{1,20})\}\{([^{}]{1,20})\}", r"\1/\2"),
        (r"\^?\{?\\(?:circ|degree|textdegree)\b", "°"),
        (r"\\approx", "≈"),
        (r"\\(?:text|math|operator|left|right(?!arrow)|quad|sim|display)[a-z]*|\\[],;:! ()[]", " "),
    ),
    "<": (
        (r"<(?i:(?:final_)?answer|solution|conclusion|\|begin_of_box\|)>\s*", "\nfinal answer: "),
        (r"</?(?:b|i|u|em|strong|code|span)>", ""),
        (r"<[/A-Za-z|][A-Za-z_|/]{1,30}>", "\n"),
    ),
    "-\0": ((rf"-(?=\0)(?:{_AFTER_GRAMMAR}|(?<![\w\0°)] -)(?<![\w\0°)]-))", "−"),),
    "`": ((r"```[a-z]*", "\n"),),
    "~": ((r"~~([^~\n]{1,80})~~", r"\1, scratch that,"), (r"\0 ?~ ?(?=\0)", "\0-")),
    ":": (
        (r""",\s{0,20}["']units?["']:""", " "),
        (r""",\s{0,20}(?=["'][\w ]{1,40}["']\s?:)""", ".\n"),
    ),
    "|": ((r"(?m)^\|[-:| ]*+$|^\||\| *+$", ""),),
    "Q:": ((r"\bA:", "Answer:"),),
    "# ": ((r"(?m)^#{1,6} +([^\n]{1,40}?):?$(?=\n)", r"\1:"),),
    "[": ((r"(?m)^[-* ]{0,4}\[ \] [^\0\n]*+", ""), (r"\[[xX✓]\] ", "")),
    "*": (
        (r"\*\*(?<=[a-z,] \*\*)([^*\n:.!?]{1,40})\*\*(?!:)", rf"{STRESS}\1{STRESS}"),
        (r"\*(?:(?<=[\0a-z)] \*)(?= [\0(])|(?<=\0\*)(?=\0))", " × "),
        (r"(?m)^\*\*((?:Final )?(?:Answer|Conclusion))\*\*$", r"\1:"),
    ),
    "\n": ((r"\n[ \t]{0,12}(?:[-+•>]|\d[.)]) ", "\n"),),
    "\0'": ((r"\A([^']*\0)'(?!s)", r"\1 feet"),),
    "'": ((r"'(?:(?<![A-Za-z\d]')(?!s\b)|(?![A-Za-z]))", ""),),
}
_PLAIN = {
    **dict.fromkeys('*`"“”‘{}$\\\ufeff\u200b', ""),
    **dict(zip("_[]|–—‑。\xa0\u202f\t", " ():---.   ", strict=True)),
}


def without_markup(text: str) -> str:
    """Plain text. Answer tags and boxes become "final answer:", and JSON fields sentences."""
    if text.startswith(("- ", "1. ", "1) ")):
        text = f"\n{text}"
    for sign, replacements in _MARKUP.items():
        if sign in text:
            for pattern, replacement in replacements:
                text = compiled(pattern).sub(replacement, text)
    for sign in filter(text.__contains__, _PLAIN):
        text = text.replace(sign, _PLAIN[sign])
    return text


# Two patterns that each start with one letter are faster than one that starts with either.
_UPPER_B, _LOWER_B = (re.compile(rf"{b}[.):](?<=[\s(,;]..) {{0,3}}\w") for b in "Bb")


def without_option_list(text: str, labels: tuple[str, ...]) -> str:
    """Drops the prompt's lettered options where the model repeats them."""
    if labels and (_UPPER_B.search(text) or _LOWER_B.search(text)):
        return _option_list(labels).sub(".\n", text)
    return text


@lru_cache(maxsize=256)
def _option_list(labels: tuple[str, ...]) -> re.Pattern[str]:
    name = "|".join(map(re.escape, sorted(map(spoken, labels), key=len, reverse=True)))
    # An item that a sign follows is remarked on or ticked, and so no echo.
    item = rf"[.):] {{0,3}}(?i:{name})\b(?![ \t]*+[^\s\w,;.)!?/](?![B-Zb-z]\)))"
    # A list has no more items than there are labels: a further one is the answer.
    others = rf"(?:[\s,;.]{{1,12}}(?:or |and )?\(?[B-Zb-z]{item}){{1,{max(len(labels) - 1, 1)}}}"
    return re.compile(rf"\(?\b[Aa]{item}(?=[\s,;.]{{1,12}}(?:or )?\(?[Bb]){others}")


# A full stop after a lone letter belongs to an option, "Left? No." is one thought, and a colon
# leads on to the next line.
_SENTENCE_END = re.compile(
    r"([.!?\n])(?:(?<=\n)(?<!:\n)(?<!: \n)(?<!:\n\n)\s*+"
    r"|(?<!\n)(?<!\b[A-La-l]\.)(?<!pprox\.)(?<!\bvs\.) ++(?![Yy]es\b|(?<=\? )[Nn]ot?\b))"
)
_LONGEST_SENTENCE = 1000
_PIECE = rf"(?s).{{1,{_LONGEST_SENTENCE}}}(?:\s|$)|.{{1,{_LONGEST_SENTENCE}}}"


def sentences(text: str) -> list[str]:
    """The sentences of a text. Endless ones are cut, which keeps all later stages linear."""
    parts = _SENTENCE_END.split(text)
    whole = list(filter(None, map(str.strip, map(add, parts[::2], [*parts[1::2], ""]))))
    if len(text) <= _LONGEST_SENTENCE or max(map(len, whole), default=0) <= _LONGEST_SENTENCE:
        return whole
    return [piece for sentence in whole for piece in compiled(_PIECE).findall(sentence)]


_DANGLING = re.compile(
    "an?|the|to|of|and|or|but|is|are|be|in|at|by|with|from|that|which|its|as|than|if|we"
    "|about|approximately|roughly|around|would|because|since|then|while|appears|seems|really"
    "|however|gives|although|whereas|whether|has|probably|likely"
    "|It?|Entity|The|This|So|Then|Therefore|However|.*[,:(=×-]"
)


def breaks_off(text: str) -> bool:
    """Whether the text stops in the middle of a sentence."""
    words = text.rsplit(maxsplit=3)[-3:]
    return len(words) > 2 and bool(_DANGLING.fullmatch(words[-1]))
