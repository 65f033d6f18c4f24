"""Running `tbbench build` and reading what it wrote."""

import json

from tbbench.dataset.reader import open_dataset
from tests.support.commands import tbbench


def source_flags(sources):
    return [
        part for name, path in sources.items() for part in (f"--{name.replace('_', '-')}", path)
    ]


def run_build(sources, out, *options):
    return tbbench("build", *source_flags(sources), "--out", out, "--json", *options)


def built(sources, out, *options):
    """The JSON summary of a build that must succeed."""
    result = run_build(sources, out, *options)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def rows_in(folder, config=None, split=None):
    batches = open_dataset(folder).split(config, split).batches()
    return [row for batch in batches for row in batch.to_pylist()]


def all_rows(sources, out):
    """Every question of the sources, without pictures."""
    built(sources, out, "--recipe", "all", "--no-images", "--jobs", 1)
    return rows_in(out)


def published(folder):
    """Every file of a dataset folder, apart from its saved work."""
    files = (path for path in folder.rglob("*") if path.is_file() and ".tbbench" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in files}
