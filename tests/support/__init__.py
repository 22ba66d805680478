"""Servers and set-up that the tests share."""
