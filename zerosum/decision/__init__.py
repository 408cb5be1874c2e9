"""Decisions against nature, and security levels in games of any sum."""
