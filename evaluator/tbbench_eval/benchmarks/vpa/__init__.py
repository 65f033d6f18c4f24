"""Visual planning for assistance on CrossTask."""

from tbbench_eval.benchmarks.vpa.benchmark import VpaBenchmark

BENCHMARK = VpaBenchmark
