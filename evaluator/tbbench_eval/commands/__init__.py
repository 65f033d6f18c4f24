"""Subcommands of `tbbench` that belong to the evaluator."""
