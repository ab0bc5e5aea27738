import doctest
import inspect
import re

import nbclient
import nbformat
import pytest
import qsolve


@pytest.mark.parametrize("page", ["docs/python.md", "README.md"])
def test_the_code_of_the_manual_runs(page, root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(root / "examples")
    blocks = re.findall(r"```python\n(.*?)```", (root / page).read_text(), re.DOTALL)
    assert blocks
    names = {"__name__": "manual"}
    for block in blocks:
        exec(block, names)


@pytest.mark.filterwarnings("ignore")
def test_the_notebook_runs_and_shows_its_report(root, tmp_path):
    notebook = nbformat.read(root / "examples/flow_shop.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=root / "examples")
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    pages = [output.get("data", {}).get("text/html", "") for output in outputs]
    assert any("<svg" in page and "threshold" in page for page in pages)


def test_everything_public_has_a_docstring_and_that_of_the_package_is_true():
    for name in set(qsolve.__all__) - {"__version__"}:
        public = getattr(qsolve, name)
        members = [it for key, it in vars(public).items() if not key.startswith("_")]
        for part in [public, *filter(inspect.isroutine, members)]:
            assert inspect.getdoc(part), (name, part)
    assert doctest.testmod(qsolve) == (0, 2)
