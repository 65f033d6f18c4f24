"""Rewording answer sentences with a language model (TB-Bench paper, section 11.3)."""

from tbbench_builders.augment.augmenter import Augmenter

__all__ = ["Augmenter"]
