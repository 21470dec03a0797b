"""The hook command. It runs in every prompt, so it imports only what the moment needs."""
