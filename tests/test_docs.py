"""Every snippet in the README and in docs/ runs, and prints what the page says that it prints."""

import doctest
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_python(code, namespace, page):
    if ">>>" not in code:
        exec(compile(code, page.name, "exec"), namespace)
        return
    test = doctest.DocTestParser().get_doctest(code, namespace, page.name, None, 0)
    report = []
    result = doctest.DocTestRunner(optionflags=FLAGS).run(
        test, out=report.append, clear_globs=False
    )
    assert not result.failed, "".join(report)
    namespace.update(test.globs)


def run_console(session, run):
    for line, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        program, *arguments = shlex.split(line, comments=True)
        assert program in ("zerosum", "scripts/run"), line
        result = run(*arguments)
        assert result.exit_code == 0 or shown, f"{line}\n{result.output}"
        # Notes go to standard error, and a page may leave them out.
        outputs = (result.output, result.stdout)
        matches = any(doctest.OutputChecker().check_output(shown, out, FLAGS) for out in outputs)
        assert matches, f"{line}\nprinted:\n{result.output}\nbut the page shows:\n{shown}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_snippets(page, run, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    namespace = {"__name__": "__main__"}
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            run_python(code, namespace, page)
        else:
            run_console(code, run)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target in re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
