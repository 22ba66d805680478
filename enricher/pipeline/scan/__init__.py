"""Finds stale documents by sequence number, and sees their batches through the queue."""
