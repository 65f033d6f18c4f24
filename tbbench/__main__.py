"""`python -m tbbench`, for an environment whose commands are not on the PATH."""

from tbbench.cli import main

if __name__ == "__main__":
    main(prog_name="tbbench")
