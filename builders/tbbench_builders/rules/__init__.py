"""Task rules: pure functions from the graph to questions with their answers."""

from tbbench_builders.rules.distance import DISTANCE_RULE
from tbbench_builders.rules.lane_change import LANE_CHANGE_RULE
from tbbench_builders.rules.lane_to_ego import LANE_TO_EGO_RULE
from tbbench_builders.rules.orientation import ANGLE_RULE, ORIENTATION_RULE
from tbbench_builders.rules.questions import Questions, Rule, about_ego, about_pairs, about_vehicles
from tbbench_builders.rules.spatial import SPATIAL_RULE
from tbbench_builders.rules.traverse import TRAVERSE_RULE
from tbbench_builders.rules.turning import EGO_TURN_RULE, OTHER_TURN_RULE
from tbbench_builders.screening import Screening

__all__ = ["RULES", "Questions", "Rule", "Screening", "about_ego", "about_pairs", "about_vehicles"]

RULES = (
    DISTANCE_RULE,
    SPATIAL_RULE,
    ORIENTATION_RULE,
    ANGLE_RULE,
    LANE_TO_EGO_RULE,
    LANE_CHANGE_RULE,
    OTHER_TURN_RULE,
    EGO_TURN_RULE,
    TRAVERSE_RULE,
)
