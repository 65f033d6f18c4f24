import os

# Two test workers share the cores; a thread pool in each only slows both.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# No test needs the Hub, and `datasets` would report each load to it.
os.environ["HF_HUB_OFFLINE"] = "1"
