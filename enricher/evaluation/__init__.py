"""Labelled data sets, and how well the product does on them."""
