"""Every setting, by topic, and the one lookup that reads them."""
