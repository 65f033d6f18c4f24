"""Long-term action anticipation on Ego4D."""

from tbbench_eval.benchmarks.lta.benchmark import LtaBenchmark

BENCHMARK = LtaBenchmark
