"""The JSON API. A route is a function from a `Call` to what it answers."""
