"""Processes: launching, GPU pinning, supervision and recovery."""
