"""Divides a collection into themes."""
