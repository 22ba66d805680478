"""Goes on the PYTHONPATH of a product that is to be broken on purpose."""
