"""What the host can see and do. Only workers change a match, so that goes through the inbox."""
