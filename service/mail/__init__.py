"""Mail in (listen, screen, read the reply) and mail out (build it, hand it to the relay)."""
