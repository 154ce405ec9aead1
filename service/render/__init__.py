"""Views and events through the templates, for both web and mail."""
