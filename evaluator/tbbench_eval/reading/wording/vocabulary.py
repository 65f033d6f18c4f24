"""Synonyms, each under the one word that the rules know it by.

Phrases are separated by commas. `~` stands for a word's regular endings. A key that starts with
a semicolon is a cue: it changes how the words around it are taken, and no rule reaches across it.
"""

PARTIES = {
    "ENTITY1": "entity # 1, entity 1, entity one, # 1, first entity, cyan box, cyan NUMBER d box,"
    "cyan car, cyan vehicle, cyan boxed vehicle, cyan boxed car, cyan one, cyan entity",
    "ENTITY2": "entity # 2, entity 2, entity two, # 2, second entity, magenta box, magenta one,"
    "magenta NUMBER d box, magenta car, magenta vehicle, magenta entity",
    "TARGET": "entity, target, target vehicle, target car, they, both entities",
    "MARKED": "marked, highlighted, boxed, tracked, labeled, labelled, tagged, outlined,"
    "indicated, identified, in question, of interest",
    "EGO": "ego, ego vehicle, ego car, self car, self vehicle, our car, our vehicle, your car,"
    "your vehicle, my car, my vehicle, our own car, own vehicle, we, us, camera, front camera,"
    "camera car, camera vehicle, host vehicle, dashcam, observer, viewer, ours, yours, host",
    "OUR": "our",
    "YOUR": "your",
    "CAR": "car, vehicle, driver, object, automobile",
    "VEHICLE": "suv, van, minivan, truck, lorry, bus, sedan, hatchback, pickup, pickup truck,"
    "taxi, cab, motorcycle, motorbike, motorcyclist, scooter, bicycle, bike, cyclist, pedestrian,"
    "tram, trailer, wagon, coupe, jeep, person, saloon, estate, crossover, minibus, coach, semi,"
    "moped, convertible, ambulance, tractor, rider, man, woman, child",
    "COLOR": "white, black, red, blue, green, grey, gray, silver, yellow, orange, brown, dark,"
    "beige",
    "OTHER": "objects, cars, vehicles, pedestrians, trucks, buses, cyclists, sedans, suvs, vans,"
    "people, road users, drivers, traffic, cross traffic, crossing traffic, others, motorbikes,"
    "motorcycles, lorries, saloons, taxis, bikes",
    "TARGET BOTH": "both, the two, these two, the pair, the vehicles, the cars, entities",
    "SCENERY": "scenery, background, building~, tree~, surroundings, landscape, landmark~,"
    "environment, horizon, vanishing point, world, house~, pole~, everything, features,"
    "storefronts, skyline, optical flow, crosswalk, shadow~, fence~, wall~, lamp post~, lamppost~,"
    "street light~, streetlight~, traffic light~, traffic signal~, shop~, hedge~, barrier~,"
    "guardrail~, bush~, sun, sky, bridge, bus stop, cone~",
    "ANOTHER": "another, other, second, lead, leading, preceding, nearby, surrounding",
    "IT": "it, he, she",
    "ITS": "its, his, her, their",
    "EACHOTHER": "each other, one another",
    "POSS": "'s",
    "THE": "the",
    "A": "a, an, any, some",
    "OUR LANE": "one we're in, one we are in, lane we're in, lane we are in, in our path,"
    "ego lane, host lane, ego vehicle lane",
}

CUES = {
    ";NOT": "not, no, never, neither, none, nothing, zero evidence, no longer, lack~, absence,"
    "fail~ to, refrain~ from, avoid~, hardly, non, abort~, nowhere near, not at all, by no means,"
    "in no way, at no point, at no time, anything but",
    "DO ;NOT": "doesn't, don't, didn't, hasn't, haven't, hadn't, won't, will not, wouldn't,"
    "shouldn't, doesnt, dont, didnt, would not",
    "BE ;NOT": "isn't, aren't, wasn't, weren't, isnt",
    "CAN ;NOT": "cannot, can't, cant, couldn't, could not, unable to, not able to, impossible to,"
    "not possible to, no way to, no way of, no way for me to, hard to, difficult to, too dark to,"
    "too blurry to, too small to, too far to, too far away to, too short to, too little to,"
    "too close to",
    ";WITHOUT": "more likely than, likelier than, better than, more plausible than, more than it,"
    "more accurate than, in preference to, not so much, without, instead of, rather than,"
    "as opposed to, unlike, free of, clear of, well away from, separate from, skip~, ignore~,"
    "forgo~, forgoes, bypass~, pass~ up, miss~, stop~ short of",
    ";EXCLUDE": "rule~ out, ruling out, exclude~, eliminate~, discard~, reject~, dismiss~",
    ";WRONG": "wrong, incorrect, unlikely, false, impossible, implausible, inconsistent, absent,"
    "nope, invalid, less likely, ✗, ✘, ❌, nil, negligible, nonexistent, non existent, a mistake,"
    "an error to",
    ";MAYBE": "maybe, perhaps, might, may, could, possibly, possible, potentially, tempting,"
    "tempted, at first glance, at first sight, at a glance, first thought, initially thought,"
    "first impression, first guess, initial guess, initial estimate, first estimate, i thought,"
    "looked like, seemed, one could argue, mistaken for, conceivably, i'd have said,"
    "i would have said, i took it for, i took it to, took it for, mistook, might seem, may seem,"
    "you might think, my first, at one point, only seem~, only appear~, only look~, make~ it seem,"
    "make~ it look, make~ it appear, gives the impression, illusion, some would say,"
    "some might say, some say, many would say, many would pick, people say, people often say,"
    "one might say, you might say, you said, you say, you suggested, you mentioned, you claim~,"
    "previous answer, earlier answer, resembles a, supposedly, allegedly, naively, expected,"
    "seemingly at first",
    ";IF": "if, whether, unless, suppose, supposing, in case, for example, for instance, e . g .,"
    "such as, as if, as though, let's consider, let me consider, hypothetically, watch for,"
    "watch out for, look out for, check for, check~ whether, had it, were it, had we, had the car,"
    "were we, should it, distinguish~, example, sample answer, format is, had there, should the,"
    "by convention, by definition, in general, denote~, for reference, for comparison",
    ";INTEND": "about to, prepare~ to, prepare~ for, intend~ to, intention, intent, plan~ to,"
    "wait~ to, ready to, want~ to, signal~ to, signal~ for, signal~ a, allow~, permit~,"
    "before any, room to, chance to, option of, option to, opportunity to, considers,"
    "considering whether, hope~ to, threaten~ to, poised to, set to, wish~ to, contemplate~,"
    "room for, space for, opportunity for, gap for, cue for",
    ";ADVICE": "remember to, be sure to, make sure, please, advised to, advisable to, supposed to,"
    "ought to, told to, says to, instructed to, one should, one must, should always, must always,"
    "should be done, as a rule, rule of thumb, give me, send me, show me, would look like,"
    "always watch, always check, always signal, be careful, take care, beware, you should always,"
    "you must always, you should not, example of, expected format",
    ";WOULD": "would, require~, 'd",
    ";BUT": "but, however, yet, nevertheless, nonetheless, instead, whereas in fact",
    ";ALTHOUGH": "although, though, even though, despite, in spite of, even if, apart from,"
    "aside from, other than, except",
    ";WHILE": "as for, as to, while, whereas, whilst, meanwhile, when, where",
    ";BECAUSE": "because, since, given, due to, as evidenced, as shown, as indicated, based on,"
    "judging, reason, reasoning, explanation, rationale, justification, note, evidence :",
    ";SO": "so, therefore, thus, hence, consequently, accordingly, as a result, which means,"
    "this means, that means, meaning, indicating, which indicates, this indicates, suggesting,"
    "suggests, indicates, reveals, which suggests, this suggests, implying, which implies,"
    "this implies, that makes, making it, which makes, this makes, that puts, this puts,"
    "which puts, putting, placing, which places, this places, that places, giving, gives, yields,"
    "yielding, overall, ultimately, all in all, on balance, that leaves, which leaves,"
    "this leaves, leaving only, consistent with, i . e ., in other words, confirming, conclude~,"
    "total of, totaling, totalling, adds up to, sums to, comes to, works out, resulting in,"
    "results in, leaving an, leaving a gap, leaving about, leaving roughly, most likely,"
    "more likely, probably, i'd say, i would say, i'll say, say, call it, i estimate,"
    "i'd estimate, i would estimate, more precisely, to be precise, specifically, i guess,"
    "i'd guess, i would guess, i reckon, i'd put, i would put, i put, round~ up to,"
    "round~ down to, round~ off to, rounded to, rounds to, rounding to, comes out at,"
    "comes out to, comes out as, presumably, indicate, suggest, support~, point~ to a, add~ up to,"
    "sum to, amount~ to, subtracting, subtract leaves, leaves us with, leaves me with, equate~ to,"
    "translate~ to",
    ";WHICH": "which, who",
    ";AND": "and, &",
    ";OR": "or, nor, versus, vs, and / or, alternatively",
    ";THEN": "then, afterwards, afterward, subsequently, later, eventually, finally, until, once",
    ";CORRECTION": "actually, wait, correction, corrected, on second thought~, second look,"
    "i mean, i meant, oops, or rather, make that, in fact, in reality, reconsider~, revise~,"
    "look~ again, look~ closer, look~ more closely, look~ more carefully, closer look,"
    "closer inspection, closer examination, on reflection, upon reflection, re examine~,"
    "reexamine~, re check~, recheck~, recalculate~, re evaluate~, rethink~, hold on, hang on,"
    "sorry, apologies, let me correct, check~ again, further review, update, edit, turns out,"
    "too much, too high, too low, too far, too short, too long, too little, too large, too big,"
    "let's say, seems off, overestimate~, underestimate~, on review, thinking again,"
    "think~ about it, come to think of it, after all, then again, on the contrary,"
    "second thoughts, double check~, quite the reverse, quite the opposite, quite the contrary,"
    "whoops, typo, amend~, rather, on checking, having checked, on reconsideration",
    ";RETRACTION": "scratch that, strike that, i was wrong, my mistake, my bad, that's wrong,"
    "that is wrong, that was wrong, that's not right, that is not right, that can't be right,"
    "i misread, i misjudged, i misspoke, never mind, ignore that, i made a mistake,"
    "changed my mind, change my answer, retract, mixed up, mixed them up, got it backwards,"
    "had it backwards, got that wrong, got it wrong, forget that, no scratch, take that back,"
    "take it back, taking that back, disregard, i erred, withdraw~",
    ";ANSWER": "answer, ans, conclusion, in conclusion, in summary, summary, to summarize,"
    "to sum up, in short, verdict, prediction, decision, classification, i choose, i pick,"
    "i select, i chose, i'd choose, i'd pick, i would choose, i would pick, i would select,"
    "i'll pick, i'll choose, i will choose, go with, going with, settle on, opt for, stick with,"
    "best described as, lean~ toward, lean~ towards, my estimate, my guess, my choice, my pick,"
    "best estimate, best guess, bottom line, tl ; dr, solution, 答 案, to sum it up, rough guess,"
    "my best bet, my call, my vote, settled on, settling on, went with, i vote, my money is on,"
    "plump for",
    ";FINAL": "final answer, final choice, final estimate, final decision, final verdict,"
    "final option, final result, final conclusion",
    ";REFUSAL": "unclear, unknown, undetermined, indeterminate, insufficient, not enough, unsure,"
    "not sure, uncertain, no idea, n / a, null, none of the above, none of the options,"
    "none of these, all of the above, as an ai, ambiguous, inconclusive, please provide,"
    "please upload, i decline, not clear, not obvious, not evident, toss up, could go either way,"
    "your guess is as good, no basis, too little evidence, too little information, please send,"
    "please supply, please share, please attach, stop~ me from, prevent~ me from, keep~ me from,"
    "hides which, no estimate, no answer, out of sight, no frames, no picture, equally likely,"
    "equally plausible, equally good, equally possible, i am stuck, i'm stuck, fifty fifty,"
    "coin flip, anyone's guess, tell~ me nothing, say~ nothing, reveal~ nothing, tell~ us nothing",
    ";MAYBE ;BECAUSE": "only because, just because, merely because",
}

GRAMMAR = {
    "BE": "is, are, was, were, be, been, am, 're, 'm, appear~, seem, seems, look~ like, lie~,"
    "lying, sit~, located, positioned, situated, placed, found, occupy~, equal~, measure~,"
    "there's",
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
    "whole way, all eight frames, all NUMBER frames, all the frames, at all times, all the way",
    "OPTION": "option~, choice~, letter, label, category",
    "OPTION_A": "first option, first choice, option 1, option one, choice 1, first of the three,"
    "first of the four, first of the six, first one listed",
    "OPTION_B": "second option, second choice, option 2, option two, choice 2",
    "OPTION_C": "third option, third choice, option 3, option three, choice 3",
    "OPTION_D": "fourth option, fourth choice, option 4, option four, choice 4",
    "OPTION_E": "fifth option, fifth choice, option 5",
    "OPTION_F": "sixth option, sixth choice, option 6",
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
    "FROM": "from, out of",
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
    "START": "initially, initial, at first, at the start, at the beginning, first, early, earlier,"
    "start~, begin~, began, originally, previously, first frame~, where it started,"
    "where we started, where it began, starting point, starting position",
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
    "please keep in mind",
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

ROAD = {
    "LEFT": "left, leftward~, leftmost, lefthand, driver's side, driver side, port, far left",
    "RIGHT": "right, rightward~, rightmost, righthand, passenger side, passenger's side,"
    "starboard, far right",
    "FRONT": "front, frontal, fore, bow",
    "AHEAD": "ahead, up the road, further down the road, further along, in front, up ahead,"
    "out in front, further ahead, farther ahead, further up, farther up, further down,"
    "farther down, up the street, farther along, further on, further forward",
    "FORWARD": "forward~, onward~",
    "BACK": "back, tail, wake, rear, rearward~, backward~, aft, stern",
    "BEHIND": "behind, in back, astern, rear view mirror, rearview mirror",
    "FOLLOW": "follow, follows, following, followed, trail~, tails, tailing, tailgate~",
    "LEAD": "our lead vehicle, our lead car, leads, precedes, is leading",
    "STRAIGHT": "straight, direct line, direct path, direct course, gostraight, rectilinear,"
    "beeline, straight line, straight on, linear, linearly, straight forward, undeviating,"
    "unswerving, unbroken line, through movement, straight through, dead straight, unbent",
    "GO FORWARD": "carry~ on, continue~ on, drive~ on, drove on, keep~ going, kept going",
    "STRAIGHT AHEAD": "dead ahead, directly ahead, directly forward",
    "FRONT LEFT": "frontleft",
    "FRONT RIGHT": "frontright",
    "BACK LEFT": "backleft",
    "BACK RIGHT": "backright",
    "SIDE": "side~, quadrant, corner of, quarter, flank, sector, edge, half of, part, portion",
    "CENTER": "center, centre, middle, central, centered, centred",
    "LANE": "lane~, carriageway",
    "LINE": "line~, marking~, lane line~, lane marking~, divider, boundary, boundaries, marker~,"
    "lane boundary, lane boundaries, lane divider",
    "ROAD": "road~, motorway, freeway, boulevard, alley, ramp, pavement, block, roadway, street,"
    "highway, avenue, stretch, section, segment, driveway, curb, kerb, sidewalk, intersection,"
    "junction, crossroads, side street, cross street, side road, kerbs, curbs, sidewalks,"
    "cul de sac, roundabout",
    "SIGNAL": "signal~, indicator~, blinker~, indicates to, indicates left, indicates right,"
    "indicating left, indicating right, sign, arrow~, pocket, bay, light, slip road, slip lane,"
    "filter lane, board",
    "PART": "bumper, wheel~, tire~, tyre~, door~, window, windshield, mirror, headlight~, lights,"
    "taillight~, tail light~, grille, end of, plate, lamp~, tail lamp~, headlamp~, bonnet, hood,"
    "boot, trunk, nose to tail, brake light~, rear light~, fender~, panel, seat~, engine, engined,"
    "windscreen, axle, dent, windows, mirrors, bumpers, rim~",
    "TURN": "turn~, steer~, veer~, swing~, swung, curve~, bend~, bent, bear~, corner~, pivot~,"
    "rotate~, rotation, arc~, hook~, yaws, yawing, yawed, peel~ off, deviate~, deviation, round~,"
    "wheels around, wheeled, wheeling, crank~, twist~, sweep~ round, hander, curvature, yaw rate,"
    "lock, peel~, come~ about, comes about to, alter~ its heading, alter~ course,"
    "alter~ its course, wheels round",
    "MAKE": "make~, doing, made, take~, took, taken, hang~, hung, execute~, perform~, complete~,"
    "negotiate~, carry~ out, conduct~, undertake~, initiate~",
    "GO": "go, manage~, log~, clock~ up, goes, going, went, gone, drive~, drove, driven, travel~,"
    "proceed~, continue~, head, heads, headed, carry~, roll~, advance~, cruise~, progress~,"
    "creep~, crept, run~, cover~, traverse~, inched, ride~, come~, came, flow~, sail~, journey~,"
    "press~ on, motor~, trace~, push~, coast~, zoom~, walk~, crawl~, navigate~",
    "MOVE": "move~, movement, motion, shift~, drift~, slide~, slid, sweep~, swept, pan~, ease~,"
    "edged, edges, edging, glide~, slip~, pull~, wander~, sway~, nudge~, swerve~, weave~, dart~,"
    "get~ over, got over, make~ its way, made its way, work~ its way, scoot~, sidestep~, jump~,"
    "slot~, tuck~, duck~, filter~, dive~, dove, barge~, squeeze~, nip~, wiggle~",
    "CHANGE": "change~, switch~, merge~, transition~, cut~, enter~, join~, swap~, migrate~, hop~,"
    "transfer~, relocate~, settle~ into, get~ into, got into, vary~, alter~",
    "CROSS": "cross~, across, straddle~, crosswise, crossways, intersect~",
    "LEAVE": "leave~, exit~, depart~, departure, vacate~, abandon~, stray~, give~ up, gave up,"
    "quit~",
    "KEEP": "keep~, kept, stay~, remain~, maintain~, hold~, held, stick~, stuck, retain~,"
    "preserve~, sustain~, adhere~, persist~, abide~, confine~, hug~, sticks to, recentre~,"
    "recenter~",
    "RETURN": "return~",
    "SAME": "same, identical, shared, share~, common, matching",
    "STEADY": "constant, unchanged, steady, stable, fixed, consistent, unchanging, unaltered,"
    "current, original, existing, present, uniform, invariant",
    "HEADING": "heading~, direction of travel, line of travel, travel direction,"
    "direction of motion, direction of movement, driving direction, facing direction, direction~,"
    "course, path, trajectory, orientation~, way~, yaw, bearing~, bearing, manner, fashion, pose",
    "FACE": "face~, point~, oriented, orientated, aimed, directed",
    "ADJACENT": "adjacent, neighboring, neighbouring, next, adjoining, different",
    "ONCOMING": "oncoming, on coming, incoming, head on, contraflow, counterflow, coming our way,"
    "comes our way, wrong way, other carriageway, back the way we came, across the median,"
    "across the central reservation, beyond the median",
    "ONCOMING LANE": "oncoming traffic lane",
    "OPPOSITE": "opposite, opposed, opposing, oppose, opposes, oppositely, contrary, reverse~,"
    "antiparallel, anti parallel, counter, inverse, face to face, nose to nose, back to back",
    "PERPENDICULAR": "perpendicular, perpendicularly, orthogonal, orthogonally, sideways, side on,"
    "broadside, transverse, transversely, t bone, quarter turn, square to, square on, normal to,"
    "t shape, make a t, makes a t, form a t, forms a t",
    "RIGHTANGLE": "right angle~",
    "SIMILAR": "similar, our way, way we are, way we're, with the flow, with traffic, similarly,"
    "alike, resemble~, codirectional, co directional, little difference, no difference,"
    "barely differ~, hardly differ~, just as we are, like ours, like us, like our car",
    "PARALLEL": "parallel, align~, alignment, in line, lined up",
    "NORTH": "north, northward~, northbound",
    "EAST": "east, eastward~, eastbound",
    "SOUTH": "south, southward~, southbound",
    "WEST": "west, westward~, westbound",
    "CLOCKWISE": "clockwise",
    "ANTICLOCKWISE": "counterclockwise, counter clockwise, anticlockwise, anti clockwise",
    "OCLOCK": "o'clock, oclock, o clock",
    "STILL": "stationary, stopped, standstill, motionless, at rest, parked, idle~, static, halted,"
    "immobile, stand~ still, stood still, stay~ still, remain~ still, sit~ still, sat still,"
    "stay~ where it, stay~ where we, same spot, same place, wait~ at, stay~ put, in place,"
    "at a stop, unmoved, same position, same location, go~ nowhere, went nowhere, handbrake on,"
    "remain~ where it, yet to move, yet to set off",
    "TURN LEFT": "wheels left",
    "TURN RIGHT": "wheels right",
    "UNUSED": "empty, vacant, unoccupied, closed, shut, blocked, illegal, prohibited, banned,"
    "forbidden, dangerous, coming up, upcoming, imminent, widening, legal, lawful, reserved, free",
}

MEASURES = {
    "METER": "m, meter~, metre~, mtr~, metros, 米",
    "CENTIMETER": "cm, centimeter~, centimetre~",
    "MILLIMETER": "mm, millimeter~, millimetre~",
    "KILOMETER": "km, kilometer~, kilometre~",
    "FOOT": "ft, foot, feet",
    "INCH": "inch, inches",
    "YARD": "yd~, yard~",
    "MILE": "mi, mile~",
    "DEGREE": "°, º, ˚, deg, degs, degree~, 度, grad, grados, degrés, gradi",
    "RADIAN": "rad, rads, radian~",
    "PI": "π, pi",
    "PER": "per, each, every, between frames, between consecutive frames, apiece, an hour,a second",
    "TIMES": "×, x, times, multiplied by, divided by, ÷, +, plus, ^, ², sqrt, √, cdot, ·",
    "MINUS": "minus, negative, −",
    "MARGIN": "±, + / -, + -, plus or minus, give or take, pm, margin, error, uncertainty,"
    "tolerance, accuracy",
    "BOUND": "more than, less than, greater than, fewer than, at least, at most, up to, under,"
    "below, above, beyond, exceed~, no more than, farther than, further than, closer than,"
    "well over, upwards of, in excess of, <, >, ≤, ≥, or more, or less, no less than,"
    "no fewer than, not more than, not less than",
    "OVER": "over",
    "NEARLY": "just over, just under, a little over, a little under, a bit over, a bit under,"
    "slightly over, slightly under, slightly more than, slightly less than, a little more than,"
    "a little less than, a bit more than, a bit less than, just shy of, just short of, closer to,"
    "more like, nearer",
    "=": "=, ≈, ≃, ≅",
    "SIZE": "long, wide, tall, high, length~, width~, height, wheelbase, spaced, radius, diameter,"
    "size, focal, fov, dash~, cycle~, mounted, speed, velocity, above the ground, off the ground,"
    "above the road, celsius, fahrenheit, dash spacing, line spacing, marking spacing,"
    "pole spacing, lane spacing, of view",
    "USUAL": "typical, typically, usual, usually, normally, standard, average, assume~,"
    "assumption, threshold, commonly, safe, recommended, stopping distance, braking distance,"
    "reaction distance, detection range, speed limit, legal minimum",
    "COMPONENT": "lateral, laterally, longitudinal, longitudinally, horizontal, horizontally,"
    "vertical, vertically, offset, depth, bias, skew",
    "DISTANCE": "distance~, gap, separate~, separation, apart, displacement, far, dist,"
    "path length, spacing, arc length, headway, range is, range of, odometer, odometry, span of, ↔",
    "TOTAL": "total, in total, altogether, all told",
    "AWAY": "away, distant",
    "BETWEEN": "between",
    "ANGLE": "angle~, angular",
    "DIFFERENCE": "difference, off by, misalign~, misalignment, diverge~, differ~, relative, diff,"
    "delta",
    "VALUE": "estimate~, estimation, value, result, response, output, position, relation,"
    "relationship, action, measurement, figure, location, placement, guess, approximation, reading",
}

SYNONYMS = (PARTIES, CUES, GRAMMAR, ROAD, MEASURES)

# No rule needs these, but unlike other words that the tables lack they bring in no new topic.
_NEUTRAL = (
    "this that these those what how them you him one ones two all more less most much such own off "
    "out being itself themselves something anything thing like during among upon per via again too "
    "some against amid outside beneath underneath wherever together alone anyway always indeed "
    "whatsoever whatever entire whole soon today first last enough rather regardless "
    "according thanks aside "
    "clip video footage frames images sequence time evidence example instance case look looks "
    "looking act process kind sort type class area region zone spot space place hemisphere octant "
    "diagonal axis angle range order behavior behaviour pattern scenario situation event operation "
    "configuration arrangement setup state status trip vector vectors facing traffic ground tarmac "
    "asphalt good full decides decided chooses chose opts opted elects happens slow slows slowed"
)
NEUTRAL_WORDS = frozenset(_NEUTRAL.split())
