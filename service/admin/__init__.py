"""What the host sees and does. Only workers change a match, so that goes through the inbox."""
