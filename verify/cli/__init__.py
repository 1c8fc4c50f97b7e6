"""The `loo-verify` command: one file per subcommand."""
