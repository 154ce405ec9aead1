"""Everything between the rules and the outside world."""
