"""Sequences of steps, as VPA and LTA share them: splitting text, words, and edit distance."""
