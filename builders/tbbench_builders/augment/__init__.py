"""Rewording answer sentences with a language model (TB-Bench paper, section 11.3)."""

from tbbench_builders.augment.augmenter import DEFAULT_MODEL, Augmenter

__all__ = ["DEFAULT_MODEL", "Augmenter"]
