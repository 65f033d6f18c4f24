import os

# Two test workers share the cores; a thread pool in each only slows both.
os.environ.setdefault("OMP_NUM_THREADS", "1")
