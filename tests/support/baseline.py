"""Training tiny baselines in-process."""

from tests.support.commands import tbbench
from tests.support.tiny_models import tiny_language_model, tiny_vision_encoder

_QUICK = "--epochs 2 --batch-size 4 --warmup-steps 1 --lora-rank 4 --frames 2 --tokens-per-frame 4"


def tiny_options(folder):
    """Options of `tbbench train` for two tiny models, which are written into `folder`."""
    encoder = tiny_vision_encoder(folder / "encoder")
    language_model = tiny_language_model(folder / "language model")
    rates = ["--learning-rate", 0.01, "--lora-learning-rate", 0.01]
    return ["--encoder", encoder, "--language-model", language_model, *_QUICK.split(), *rates]


def train_command(dataset, out, *arguments):
    return tbbench("train", "--dataset", dataset, "--out", out, *arguments)
