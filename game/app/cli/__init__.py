"""The `potato` command and its subcommands."""
