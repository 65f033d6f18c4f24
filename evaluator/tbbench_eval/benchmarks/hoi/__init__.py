"""Video human-object interaction on VidHOI and Action Genome."""

from tbbench_eval.benchmarks.hoi.benchmark import HoiBenchmark

BENCHMARK = HoiBenchmark
