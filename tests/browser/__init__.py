"""A package, so that its one browser and one server stop when its last test is done."""
