"""What a worker does when it is woken."""
