"""Names, addresses, dates and durations, as people type them in English and Japanese."""
