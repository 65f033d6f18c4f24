"""The rule-based evaluator."""
