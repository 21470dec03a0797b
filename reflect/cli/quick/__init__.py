"""Commands that a status line polls. Each has `main(args)`, and never imports click."""
