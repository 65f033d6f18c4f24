"""Words of any subject."""

GRAMMAR = {
    "BE": "is, are, was, were, be, been, am, 're, 'm, appear~, seem, seems, look~ like, lie~,"
    "lying, sit~, located, positioned, situated, placed, found, occupy~, equal~, measure~,"
    "there's, sat, stands at, stand at",
    "IT BE": "it's, that's, this is, that is",
    "DO": "do, does, did, has, have, had, having, 've",
    "CAN": "can",
    "KNOW": "tell, determine~, know, knowing, judge~, decide~, identify~, assess~, calculate~,"
    "compute~, work~ out, discern~, ascertain, infer~, gauge~, provide~, give, help, assist,"
    "analyze~, analyse~, confirm, verify, make out, describe, process, comply",
    "SEE": "see, sees, seen, visible, find, finds, detect~, observe~, access, show~, shown,"
    "locate, depict~, evident, observable, demonstrate~, display~, capture~, under way, underway,"
    "in progress, taking place, happening, occurring, scene features, clip features,"
    "video features, document~, portray~, illustrate~, exhibit~, scene involves",
    "ARROW": "→, ⇒, ⟶, = >, - >, - - >, rightarrow",
    "THROUGHOUT": "throughout, whole time, entire time, whole clip, entire clip, all frames,"
    "every frame, from start to finish, from beginning to end, from start to end, all along,"
    "whole way, all eight frames, all NUMBER frames, all the frames, at all times, all the way,"
    "from first frame to last, from the first frame to the last, entire way",
    "OPTION": "option~, choice~, letter, label, category",
    "OPTION_A": "first option, first choice, option 1, option one, choice 1, first of the three,"
    "first of the four, first of the six, first one listed",
    "OPTION_B": "second option, second choice, option 2, option two, choice 2",
    "OPTION_C": "third option, third choice, option 3, option three, choice 3, third one",
    "OPTION_D": "fourth option, fourth choice, option 4, option four, choice 4, fourth one",
    "OPTION_E": "fifth option, fifth choice, option 5, fifth one",
    "OPTION_F": "sixth option, sixth choice, option 6, sixth one",
    "OPTION_LAST": "last option, last choice, last of the three, last of the four,"
    "last of the six, last one listed, final option listed",
    "BEST": "best, correct, most appropriate, most accurate, most suitable, most fitting, closest,"
    "most plausible, most probable, appropriate, true, yes, selected, chosen, ✓, ✔, ✅, ← correct,"
    "< - correct, ( correct )",
    "BEST OPTION": "right option, right choice, most likely option, right description,"
    "right label, right call",
    "FIT": "fit~, agree~, holds up, match~, apply~, applicable, supported, the case",
    "TO": "to, toward, towards, into, onto, over to, off to",
    "TO RELATIVE": "relative to, with respect to, in relation to, compared to, compared with",
    "FROM": "from, out of, as far as",
    "OF": "of",
    "IN": "in, on, at, within, inside, along",
    "AS": "as, than, with, by",
    "PAST": "pass~, overtake~, overtook, past, beside, next to, alongside, near, adjacent to,"
    "yield~ to, give~ way to, gave way to, overtaken by, passed by",
    "APPROACH": "approach~",
    "FOR": "for",
    "BOX": "box, boxes, bounding box, wireframe",
    "THROUGH": "through, down",
    "IMAGE": "image, picture, photo, screen, frame, field of view",
    "VIEW": "view, scene, viewpoint, perspective, point of view, standpoint, vantage point, pov,"
    "frame of reference, reference frame",
    "POSS VIEW": "is concerned",
    "START": "initially, initial, at first, at the start, at the beginning, first, early, earlier,"
    "start~, begin~, began, originally, previously, first frame~, where it started,"
    "where we started, where it began, starting point, starting position, where we began,"
    "where it was",
    "FINISH": "at the end, by the end, end, ends, ended, ending, finish~, last frame~,"
    "final frame~, finally in, wind~ up",
    "MOMENT": "so far, briefly, for a while, yet to, frame~ NUMBER, image~ NUMBER, halfway,"
    "midway, at this point, momentarily, for a moment, two frames, three frames, four frames,"
    "few frames, first half, second half",
    "SLIGHT": "slight, slightly, a little, a bit, a touch, minor, marginally, somewhat, subtle,"
    "subtly, tiny, minimal, barely",
    # Words that change nothing, dropped so that the rules need not step over them.
    "": "about, approximately, approx, approx ., roughly, around, nearly, almost, close to, circa,"
    "just, only, simply, clearly, directly, immediately, definitely, likely, certainly, evidently,"
    "apparently, obviously, essentially, basically, mostly, generally, largely, very, quite,"
    "fairly, really, also, currently, now, here, there, either, own, well, smooth, smoothly,"
    "gradual, gradually, gentle, gently, sharp, sharply, steadily, slowly, carefully, quickly,"
    "hard, wide open, noticeable, noticeably, significant, significantly, clear, distinct,"
    "apparent, completely, entirely, fully, perfectly, somewhere, diagonally, small, large, big,"
    "no doubt, without a doubt, without doubt, not only, all right, right now, right away,"
    "right of way, that's right, you're right, you are right, isn't it ?, of course, hmm, hm,"
    "okay, ok, um, uh, oh, i think, i believe, we see, we're seeing, we are seeing, we can,"
    "we get, we have, we need, we know, we find, we observe, we assume, we use, we estimate,"
    "we conclude, we must, we should, let us, tells us, you can, thank you, ~, if i had to guess,"
    "if i had to choose, if i had to pick, if i must, if forced, more or less, most of, rest of,"
    "all of, or so, in turn, as well, maneuver~, manoeuvre~, hand, you asked, even, a lot of,"
    "lots of, plenty of, several, many, get back, odd, neatly, dead, squarely, firmly, cleanly,"
    "plainly, merely, at all, to be straight, get right back, doesn't hesitate to,"
    "does not hesitate to, without hesitation, with no hesitation, waste~ no time, no mistaking,"
    "no question, let's, sure enough, no denying, left hand traffic, right hand traffic,"
    "left hand drive, right hand drive, set back, held back, similar looking, similar sized,"
    "similarly sized, similarly colored, similarly coloured, if anything, we arrive at, we reach,"
    "we obtain, we measure, we calculate, we compute, we count, we compare, we look, please note,"
    "please keep in mind, ish, - ish, thereabouts, or thereabouts, right there, right here, smack,"
    "already, real, a full, a good, a mere, to speak of, as a rule of thumb, rule of thumb,"
    "an example of, textbook example of, classic example of, clear example of",
    "FOLLOWED": "followed by, tailed by, trailed by, being followed by, being tailed by",
    "BE START IN": "was in",
    "BE FINISH": "is now",
    "FINISH CHANGE": "end~ up",
    "EXACT": "exact, exactly, precise, precisely, accurate, accurately, certain, certainty, sure,"
    "definitive, definitively, reliably, confidently",
    "BEFORE": "before",
    "AFTER": "after",
    "WILL": "will, 'll, gonna",
}

# No rule needs these, but unlike other words that the tables lack they bring in no new topic.
_NEUTRAL = (
    "according act again against all alone always amid among angle anything anyway area "
    "arrangement aside asphalt axis behavior behaviour being beneath case chooses chose class "
    "clip configuration decided decides diagonal during elects enough entire event evidence "
    "example facing first footage frames full good ground happens hemisphere him how images "
    "indeed instance itself kind last less like look looking looks more most much octant off one "
    "ones operation opted opts order out outside own pattern per place process range rather "
    "regardless region scenario sequence setup shoulder situation slow slowed slows some "
    "something soon sort space spot state status such tarmac thanks that them themselves these "
    "thing this those time today together too traffic trip two type underneath upon vector "
    "vectors via video what whatever whatsoever wherever whole you zone "
)
NEUTRAL_WORDS = frozenset(_NEUTRAL.split())
