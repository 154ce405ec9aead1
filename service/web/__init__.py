"""Flask: pages, the JSON API and inbound hooks."""
