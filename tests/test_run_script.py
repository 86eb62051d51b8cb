"""The ./run script, in a temporary checkout. .ci/check-installs covers real installations."""

import ast
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "run"
CURRENT_VERSION = "{}.{}.{}".format(*sys.version_info)
posix_only = pytest.mark.skipif(os.name != "posix", reason="the fake interpreters are shell scripts")


@pytest.fixture
def script(tmp_path):
    """The globals of a copy of the script."""
    (tmp_path / "pyproject.toml").touch()
    return runpy.run_path(shutil.copy(SCRIPT, tmp_path))


def write_commands(directory, commands):
    for name, body in commands.items():
        (directory / name).write_text(f"#!/bin/sh\n{body}\n")
        (directory / name).chmod(0o755)


def test_script_parses_as_python_3_6():
    assert ast.parse(SCRIPT.read_text(), feature_version=(3, 6)).body


@posix_only
@pytest.mark.parametrize(
    "commands",
    [
        {"python3.15": f'exec "{sys.executable}" "$@"'},
        {"python3.15": "exit 127", "py": f'[ "$1" = -3.15 ] && shift && exec "{sys.executable}" "$@"'},
    ],
    ids=["python3.15", "py"],
)
def test_older_python_restarts_script_with_supported_python(script, tmp_path, monkeypatch, commands):
    write_commands(tmp_path, commands)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(os, "execv", lambda _, command: sys.exit(command))
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as exit_info:
        patch.setattr(sys, "version_info", (3, 11, 2))
        script["main"](["sim", "--json"])
    assert exit_info.value.code == [sys.executable, str(tmp_path / "run"), "sim", "--json"]


@posix_only
@pytest.mark.parametrize("commands", [{}, {"python3.15": "exit 127", "py": "exit 103"}])
def test_missing_python_exits_with_required_version(script, tmp_path, monkeypatch, commands):
    write_commands(tmp_path, commands)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match=r"needs Python 3\.15 or newer"):
        script["find_python"]()


@pytest.mark.parametrize(
    ("config", "expected_rebuild"),
    [
        (f"version = {CURRENT_VERSION}", False),
        (f"version_info = {CURRENT_VERSION}", False),
        ("version = 3.11.2", True),
        ("", True),
    ],
)
def test_environment_is_rebuilt_only_for_another_python_version(
    script, monkeypatch, config, expected_rebuild
):
    commands = []
    monkeypatch.setattr(subprocess, "call", lambda command, **_: commands.append(command))
    script["PYTHON"].parent.mkdir(parents=True)
    script["PYTHON"].touch()
    (script["ENVIRONMENT"] / "pyvenv.cfg").write_text(f"home = /usr/bin\n{config}\n")
    script["prepare_environment"](for_tests=False)
    assert ("--clear" in commands[0]) == expected_rebuild

    commands.clear()
    script["prepare_environment"](for_tests=False)
    assert bool(commands) == expected_rebuild, "a version mismatch must rebuild even if the stamp matches"


@posix_only
@pytest.mark.parametrize(
    ("arguments", "expected_parallel"),
    [
        ([], True),
        (["--logic"], True),
        (["--logic", "-q"], True),
        (["--logic", "-k", "parry"], False),
        (["tests/sim"], False),
    ],
)
def test_test_command_forwards_arguments_to_pytest(script, monkeypatch, arguments, expected_parallel):
    monkeypatch.setitem(script["main"].__globals__, "prepare_environment", lambda _: None)
    monkeypatch.setattr(os, "chdir", lambda _: None)
    monkeypatch.setattr(os, "execv", lambda _, command: sys.exit(command))
    with pytest.raises(SystemExit) as exit_info:
        script["main"](["test", *arguments])
    command = exit_info.value.code
    assert command[1 : 3 + len(arguments)] == ["-m", "pytest", *arguments]
    assert ("--numprocesses" in command) == expected_parallel
