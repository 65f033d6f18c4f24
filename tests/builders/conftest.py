import shutil

import pytest

from tbbench_builders.synthetic import write_sources


@pytest.fixture(scope="session")
def drive_sources(tmp_path_factory):
    """Synthetic drives in all four layouts, with small pictures. Do not change them."""
    return write_sources(tmp_path_factory.mktemp("drives"), image_size=128)


@pytest.fixture
def own_copy(drive_sources, tmp_path):
    """Copy one source, for a test to change."""
    return lambda name: shutil.copytree(drive_sources[name], tmp_path / "données de route" / name)
