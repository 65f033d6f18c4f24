"""The subcommands that ask or train models."""
