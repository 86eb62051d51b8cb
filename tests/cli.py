"""Runs the `potato` command in the test's process, without importing graphics code."""

from click.testing import CliRunner

from game.app.cli.main import main


def invoke_cli(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
