"""What capture does at each kind of moment."""
