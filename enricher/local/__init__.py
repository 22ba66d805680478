"""Installs language models, and installs and runs a private OpenSearch."""
