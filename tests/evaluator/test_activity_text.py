"""Free text: splitting it into steps, and mapping those to the closed vocabularies."""

import numpy as np
import pytest

from tbbench.activity.lta import Taxonomy
from tbbench.activity.vpa import END, Steps
from tbbench_eval.benchmarks.lta.mapping import ActionMapper
from tbbench_eval.benchmarks.steps.candidates import CandidateReader
from tbbench_eval.benchmarks.steps.embedding import SentenceEmbedder
from tbbench_eval.benchmarks.vpa.mapping import StepMapper

GOALS = {
    "drink": "cut lemon,add sugar,squeeze lemon,pour lemon juice,stir mixture,add ice",
    "steak": "season steak,put steak on grill,open lid,flip steak,take steak from grill,top steak",
    "tire": "start loose,jack up,unscrew wheel,withdraw wheel,put wheel,screw wheel,tight wheel",
    "unlisted": "prune rose,water rose,prune hedge,sow bed 1,sow bed 2",
}
STEPS = Steps({goal: steps.split(",") for goal, steps in GOALS.items()})
TAXONOMY = Taxonomy(
    verbs=[
        *("peel", "put_(place,_leave,_drop)", "take_(pick,_grab,_get)", "turn_(spin,_flip)"),
        *("turn_off_(turn_off,_switch_off)", "wash"),
    ],
    nouns=[
        *("back", "bowl", "coffee", "coffee_machine", "cup_(cup,_mug)", "faucet_(faucet,_tap)"),
        *("file_(tool)", "glass", "glasses_(goggle)", "knife", "nut_(food)", "nut_(tool)"),
        *("peel", "person_(man,_woman)", "chip_(wood,_metal)", "chip_(food)"),
    ],
)


@pytest.fixture(scope="module")
def step_mapper():
    return StepMapper(STEPS, "keywords")


@pytest.mark.parametrize(
    "text",
    [
        "1. add sugar\n2. stir\n3. add ice",
        "1.add sugar\r\n2.stir\r\n3.add ice",
        "Sure! Here they are:\n\n1. **add sugar**\n   - two cups\n2. stir\n3. add ice\n\nEnjoy!",
        "1) add sugar, 2) stir, 3) add ice",
        "Step 1: add sugar. Step 2: stir. Step 3: add ice.",
        "### Step 1: add sugar\nTwo cups.\n### Step 2: stir\n### Step 3: add ice",
        "| # | Step |\n|---|---|\n| 1 | add sugar |\n| 2 | stir |\n| 3 | add ice |",
        " add sugar\n5. stir\n6. add ice\n#Prompt example from training set:\nGoal: x\n1. cut",
        "add sugar 5. stir 6. add ice",
        "Here are the next steps.\n4. add sugar\n5. stir\n6. add ice",
        "Steps so far:\n1. cut lemon\n\nNext steps:\n2. add sugar\n3. stir\n4. add ice",
        "1. add sugar\n2. stir\n3. add ice\n\nExplanation of the next steps:\n1. it is sour",
        "- add sugar\n  - two cups\n- stir\n- add ice",
        "a) add sugar\nb) stir\nc) add ice",
        "add sugar\nstir\nadd ice",
        ", add sugar, stir, and add ice.",
        "add sugar -> stir → add ice",
        "First, add sugar. Once it dissolves, stir and finally add ice.",
        "The next three steps are add sugar, stir and add ice",
        '```json\n["add sugar", "stir", "add ice"]\n```',
        "['add sugar', 'stir', 'add ice']",
        "('add sugar', \"stir\", 'add ice',)",
        "['add sugar' 'stir'\n 'add ice']",
        "add sugar / stir\tadd ice",
        "i. add sugar\nii. stir\niii. add ice",
        "A) add sugar\nB) stir\nC) add ice",
        "1st: add sugar\n2nd: stir\n3rd: add ice",
        r"[1] add sugar\n[2] stir\n[3] add ice",
        "<ol><li>add sugar</li><li>stir</li><li>add ice</li></ol>",
        "<steps><step>add sugar</step><step>stir</step><step>add ice</step></steps>",
        "add sugar - stir - add ice",
        r"So the plan is $\boxed{\text{add sugar, stir, add ice}}$.",
        "[add sugar, stir, add ice]",
        '["add sugar", "stir", "add ice", "pour wa',
        '{"done": ["cut"], "next_steps": [{"step": 1, "action": "add sugar"}, "stir", "add ice"]}',
        '{"step 1": "add sugar", "step 2": "stir", "step 3": "add ice"}',
        "<think>1. cut lemon</think><answer>add sugar; stir; add ice</answer>",
    ],
)
def test_answers_as_models_write_them(text, step_mapper):
    assert CandidateReader(step_mapper.is_verb).read(text) == [["add sugar", "stir", "add ice"]]


@pytest.mark.parametrize(
    ("prediction", "candidates"),
    [
        ("Plan 1: stir, add ice\n**Plan 2:**\n1. add ice", [["stir", "add ice"], ["add ice"]]),
        ("add salt and pepper", [["add salt and pepper"]]),
        ("1. Heat to 350. Wait\n2. add 1.5 cups", [["Heat to 350. Wait", "add 1.5 cups"]]),
        ("take chip (wood, metal), wash bowl", [["take chip (wood, metal)", "wash bowl"]]),
        ("(take, nut (tool)), (wash, cup)", [["(take, nut (tool))", "(wash, cup)"]]),
        ("flip steak and top steak", [["flip steak", "top steak"]]),
        ("<think>1. add sugar", []),
        ([["a", "b"], ["c"]], [["a", "b"], ["c"]]),
        (["1. a\n2. b", "c"], [["a", "b"], ["c"]]),
        ({"candidates": ["a, b", '[["c"], ["d"]]']}, [["a", "b"], ["c"]]),
        ({}, []),
    ],
)
def test_shapes_of_predictions(prediction, candidates, step_mapper):
    assert CandidateReader(step_mapper.is_verb).read(prediction) == candidates


@pytest.mark.parametrize("unit", ["[", '["', "{'", "1. ", "(", " ", "and ", "a,", "next ", "\n"])
def test_degenerate_text_is_read_in_bounded_work(unit, step_mapper):
    for steps in CandidateReader(step_mapper.is_verb).read(unit * 50_000):
        assert not any(step_mapper.map(("drink", step) for step in steps).values())


@pytest.mark.parametrize(
    ("goal", "text", "step"),
    [
        ("drink", "Add Sugar.", "add sugar"),
        ("drink", "A person thinly slices the lemons", "cut lemon"),
        ("drink", "Juice the lemons", "squeeze lemon"),
        ("drink", "Add the lemon juice to a pitcher", "pour lemon juice"),
        ("drink", "Stir in the sugar", "add sugar"),
        ("drink", "Stir until the sugar dissolves", "stir mixture"),
        ("drink", "Give it a good stir", "stir mixture"),
        ("drink", "Fill the glass with ice", "add ice"),
        ("drink", "Take the lemons and squeeze them", "squeeze lemon"),
        ("drink", "The sugar is sprinkled in", "add sugar"),
        ("drink", "flip steak", "flip steak"),
        ("drink", "Make sure to stir", "stir mixture"),
        ("drink", "Blend the sugar", "stir mixture"),
        ("drink", "Add mint leaves", None),
        ("drink", "Buy sugar", None),
        ("drink", "Do not stir", None),
        ("drink", "add", None),
        ("drink", "Done!", END),
        ("drink", "The task is finished, enjoy", END),
        ("drink", "<END> (nothing is left)", END),
        ("steak", "Sprinkle salt on the steak", "season steak"),
        ("steak", "Take the meat off the barbecue", "take steak from grill"),
        ("steak", "Transfer the steak to a plate", "take steak from grill"),
        ("steak", "Finish with butter", "top steak"),
        ("steak", "Turn it over", "flip steak"),
        ("steak", "Put the steak in the fridge", None),
        ("tire", "Loosen the lug nuts", "start loose"),
        ("tire", "Remove the lug nuts", "unscrew wheel"),
        ("tire", "Take off the flat tyre", "withdraw wheel"),
        ("tire", "Tighten the nuts by hand", "screw wheel"),
        ("tire", "Fully tighten the lug nuts", "tight wheel"),
        ("unlisted", "She is pruning the roses", "prune rose"),
        ("unlisted", "prune", None),
        ("unlisted", "Sow bed 1.", "sow bed 1"),
        ("unlisted", "sow bed", None),
    ],
)
def test_keyword_steps(goal, text, step, step_mapper):
    assert step_mapper.map([(goal, text)]) == {(goal, text): step}


@pytest.mark.parametrize(
    ("text", "verb", "noun"),
    [
        ("A person drops a peel in a bowl", "put", "peel"),
        ("#C C picks up the coffee mug with the knife", "take", "cup"),
        ("The man X is washing the knives", "wash", "knife"),
        ("took the coffee machine", "take", "coffee machine"),
        ("switches the tap off", "turn off", "faucet"),
        ("turn the glass", "turn", "glass"),
        ("peel glasses", "peel", "glasses"),
        ("puts the knife back", "put", "knife"),
        ("(take, knife)", "take", "knife"),
        ("take_(pick,_grab,_get) nut_(tool)", "take", "nut (tool)"),
        ("grabs a nut (tool)", "take", "nut (tool)"),
        ("take chip (wood, metal)", "take", "chip (wood, metal)"),
        ("takes a tool", "take", None),
        ("juggles the peel", None, "peel"),
    ],
)
def test_keyword_actions(text, verb, noun):
    mapper = ActionMapper(TAXONOMY, "keywords")
    verb_id, noun_id = mapper.map([text])[text]
    found = [*mapper.verbs.short, None][verb_id], [*mapper.nouns.short, None][noun_id]
    assert found == (verb, noun)


@pytest.fixture
def embedded(monkeypatch):
    """Swaps the model for letter counts, and lists every string that it is given."""
    seen = []

    class Letters:
        def encode(self, texts, **_):
            seen.extend(texts)
            counts = np.array([[text.count(chr(97 + n)) for n in range(26)] for text in texts])
            return counts / np.linalg.norm(counts, axis=1, keepdims=True)

    monkeypatch.setattr(SentenceEmbedder, "_model", Letters())
    return seen


def test_sbert_takes_the_nearest_step_of_any_goal_and_embeds_once(embedded):
    texts = [("drink", "flipp steak"), ("tire", "flipp steak"), ("drink", "done"), ("tire", "")]
    found = StepMapper(STEPS, "sbert").map(texts * 2)
    assert list(found.values()) == ["flip steak", "flip steak", END, None]
    assert sorted(embedded) == sorted([*STEPS.classes, "flipp steak"])


def test_sbert_maps_actions_word_by_word(embedded):
    mapper = ActionMapper(TAXONOMY, "sbert")
    found = mapper.map(["A person washes a bowls", "drops a peel in a bowl", "peel peel"])
    assert list(found.values()) == [(0, 12), (5, 1), (1, 12)]
    assert len(embedded) == len(set(embedded))
