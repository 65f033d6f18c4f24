"""The subcommands that the builders add to `tbbench`, one module each."""
