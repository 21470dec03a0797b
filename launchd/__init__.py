"""The templates from which `reflect schedule install` writes a service."""
