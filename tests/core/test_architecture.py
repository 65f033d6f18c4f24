import ast
import subprocess
import sys

import pytest

from tests.support.shared import CHECKOUT

LAYERS = ["tbbench", "evaluator/tbbench_eval", "models/tbbench_models", "builders/tbbench_builders"]
HEAVY = {"cv2", "datasets", "numpy", "openai", "pandas", "pyarrow", "scipy", "torch"}


def imported_packages(folder):
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name.partition(".")[0]) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield path, (node.module or "").partition(".")[0]


@pytest.mark.parametrize("layer", range(3))
def test_imports_point_one_way(layer):
    above = {name.rpartition("/")[2] for name in LAYERS[layer + 1 :]}
    imports = list(imported_packages(CHECKOUT / LAYERS[layer]))
    assert imports
    assert [(path, package) for path, package in imports if package in above] == []


def run_python(program, *arguments):
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_help_of_every_command_imports_nothing_heavy():
    program = """
import sys
from tbbench.cli import main
from tbbench_eval.cli import main as evaluate
for name in main.list_commands(None):
    main([name, "--help"], standalone_mode=False)
evaluate(["--help"], standalone_mode=False)
print(*sys.modules, file=sys.stderr)
"""
    result = run_python(program)
    assert (result.returncode, result.stdout.count("Usage:")) == (0, 14)
    assert not HEAVY & set(result.stderr.split())


def test_a_missing_extra_is_one_line_with_the_install_command(tmp_path):
    program = "import sys; sys.modules['cv2'] = None; from tbbench.cli import main; main()"
    result = run_python(program, "demo", "--out", tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert 'pip install ".[build]"' in result.stderr


def test_stats_runs_as_a_module_and_needs_no_extra():
    program = """
import runpy, sys
sys.modules.update(dict.fromkeys(["cv2", "joblib", "scipy", "shapely", "simplejpeg"]))
runpy.run_module("tbbench", run_name="__main__")
"""
    result = run_python(program, "stats", CHECKOUT / "tbbench")
    assert result.returncode == 0, result.stderr
    assert "Shortcut audit" in result.stdout
