"""Dataset folders: a card (`README.md`) and Parquet shards, as `datasets` loads them."""
