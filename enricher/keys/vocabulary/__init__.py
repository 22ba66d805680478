"""The user's own phrases to block, prefer, merge and label: finding them, and editing them."""
