"""The last two hours, in eight rows. The status line imports this, so it stays light."""
